; An entry point stays whatever its linkage, and keeps that linkage. So does what module assembly uses.
; RUN: bitlathe link %s --keep-kernels --keep=templated --simplify -S
; RUN: bitlathe link %s --keep-kernels --keep=templated --passes=inline,globaldce -S
; RUN: bitlathe link %s --keep=outer --simplify -S
; RUN: bitlathe opt %s --passes=inline -S
module asm "call from_assembly"

define internal void @from_assembly() {
  ret void
}

define linkonce_odr i32 @templated() {
  ret i32 1
}

define internal ptx_kernel void @local(ptr %out) {
  %value = call i32 @templated()
  store i32 %value, ptr %out
  ret void
}

define linkonce_odr ptx_kernel void @outer(ptr %out) {
  call void @from_assembly()
  store i32 2, ptr %out
  ret void
}
