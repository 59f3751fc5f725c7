; LLVM: 22
; Programs print the same where an older back end passes a value otherwise than the front end and libgcc expect.
; RUN: split-file %s %t && cd %t && clang -O2 -mf16c -fPIC -emit-llvm -c calls.c
; RUN: printed() { /opt/llvm/$1/bin/llc -relocation-model=pic -filetype=obj $2 -o calls.o && gcc calls.o -o calls && ./calls; }
; RUN: printed 22 calls.bc > want
; RUN: for n in 9 14 17; do bitlathe opt calls.bc --to=llvm-$n -o old.bc && printed $n old.bc | diff want - >&2; done

;--- calls.c
#include <stdarg.h>
#include <stdio.h>

// Most of these lie beside a tie between two halves, where rounding twice would go wrong.
volatile double reals[] = {0.3333, 1 + 0x1p-11 + 0x1p-40, -1 - 0x1p-11 - 0x1p-40, 1 + 0x3p-11 - 0x1p-40,
                           1 + 0x1p-11, 1e300, -1e-300, 0x1p-25 + 0x1p-70, 65519.9999999, -0.0};
volatile __int128 wide = (__int128)0x1111 << 64 | 0x2222;

__attribute__((noinline)) void show(int before, ...) {
  va_list list;
  va_start(list, before);
  while (before--) printf("%d ", va_arg(list, int));
  __int128 value = va_arg(list, __int128), square;
  printf("%lx %lx %d %d\n", (long)(value >> 64), (long)value, va_arg(list, int), __builtin_mul_overflow(value, value, &square));
  va_end(list);
}

int main(void) {
  show(3, 1, 2, 3, wide, 9), show(4, 1, 2, 3, 4, wide, 9), show(6, 1, 2, 3, 4, 5, 6, wide, 9);
  for (unsigned k = 0; k < sizeof reals / sizeof *reals; ++k) printf("%a\n", (float)(_Float16)reals[k]);
  __asm__ goto("jmp %l0" : : : : taken);
  puts("fell through");
taken:
  return 0;
}
