; LLVM: 22
; The refinement of AMDGPU's rough square root rounds correctly. It runs on the host, from a root that is as rough.
; RUN: split-file %s %t && cd %t && llvm-as root.ll && bitlathe opt root.bc --to=llvm-16 -o old.bc
; RUN: /opt/llvm/16/bin/llc -mcpu=gfx900 old.bc -o - | grep v_sqrt_f64
; RUN: llvm-dis old.bc -o - | sed -e '/^target /d' -e '/^attributes /d' -e 's/ #[0-9]*$//' -e 's/@llvm.sqrt.f64/@rough/' > host.ll
; RUN: clang -w -O1 host.ll compare.c -lm -o compare && ./compare

;--- root.ll
target triple = "amdgcn-amd-amdhsa"

define double @root(double %x) {
  %root = call double @llvm.sqrt.f64(double %x)
  ret double %root
}
;--- compare.c
#include <math.h>
#include <stdio.h>
#include <string.h>

static unsigned long random_bits(void) {
  static unsigned long state = 88172645463325252;
  state ^= state << 13, state ^= state >> 7;
  return state ^= state << 17;
}

double root(double);
double rough(double x) { return sqrt(x) * (1 + ((long)random_bits() >> 40) * 0x1p-45); }

int main(void) {
  double hard[] = {0, -0.0, INFINITY, -1, NAN, 0x1p-1074, 0x1.fffffffffffffp1023, 0x1.fffffffffffffp1, 1 + 0x1p-52, 4};
  for (long k = 0; k < 1000000; ++k) {
    unsigned long bits = random_bits() >> (k % 7 ? 1 : 1 + k % 60);
    double x = hard[k % 10];
    if (k >= 1000) memcpy(&x, &bits, sizeof x);
    double got = root(x), want = sqrt(x);
    if (memcmp(&got, &want, sizeof got) && !(isnan(got) && isnan(want))) return fprintf(stderr, "%a gives %a\n", x, got), 1;
  }
}
