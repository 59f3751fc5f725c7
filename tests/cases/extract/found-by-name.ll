; What module assembly uses stays with a kernel, as do the variables that OpenMP's runtime looks up for that kernel.
; RUN: bitlathe extract %s --kernel=first -o out.bc
; RUN: bitlathe nm out.bc
module asm "call from_assembly"

@first_exec_mode = weak constant i8 2
@second_exec_mode = weak constant i8 2

define void @from_assembly() {
  ret void
}

define ptx_kernel void @first() {
  ret void
}

define ptx_kernel void @second() {
  ret void
}
