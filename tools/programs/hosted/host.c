// Runs a program whose main was renamed. With BUFFER_SIZE, it first gives merge-globals<cpu> the buffer it wants.
#include <stdlib.h>
#include <string.h>

int program_main(void);

#ifdef BUFFER_SIZE
void *__GPUBlock;
void init(void);
#endif

int main(void) {
#ifdef BUFFER_SIZE
  __GPUBlock = aligned_alloc(BUFFER_ALIGN, BUFFER_SIZE);
  memset(__GPUBlock, 0xA5, BUFFER_SIZE); // So that a byte which init leaves unset shows.
  init();
#endif
  return program_main();
}
