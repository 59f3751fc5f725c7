; An ifunc is code, as in llvm-nm.
; RUN: bitlathe nm %s
@chosen = ifunc void (), ptr @resolver

define internal ptr @resolver() {
  ret ptr null
}
