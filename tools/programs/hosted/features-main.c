// Calls everything in features.c and prints the results.
#include <stdio.h>

// merge-globals<cpu> refuses constructors, so main calls this one itself.
#define constructor(priority) noinline
#include "../features.c"

void sink(void *bytes) { printf("sink %d\n", *(char *)bytes); }

int main(void) {
  start();
  printf("%d %d\n", sum(3, 1, 20, 300), interpret((const unsigned char[]){0, 5, 1, 0, 7, 2}));
  printf("%d\n", take_ticket(4));
  printf("%d\n", take_ticket(2));
  printf("%g %Lg\n", blend((float4){1, 2, 3, 4}, (float4){5, -6, 7, 8}, 2)[2], magnitude(3.0, 2.0L));
  ring[0].next->next->as.n += distance;
  ring[1] = copy_with(ring[0], 6);
  printf("%ld %d %d %d\n", ring[0].as.n, ring[1].tag, ring[1].next == &ring[1], not_a_number != not_a_number);
  level = LOW;
  printf("%s %s\n", name_of(3), name_of(9));
  return 0;
}
