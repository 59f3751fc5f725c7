; `amd64` is x86-64, where `long double` is not `fp128`, so the C function is `tanf128` and not `tanl`.
; RUN: bitlathe opt %s --to=llvm-18 -S
target triple = "amd64-unknown-freebsd"

define fp128 @tangent(fp128 %x) {
  %result = call fp128 @llvm.tan.f128(fp128 %x)
  ret fp128 %result
}

declare fp128 @llvm.tan.f128(fp128)
