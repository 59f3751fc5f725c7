; Names are respelled without a clash, kernels are listed with their bounds, and what PTX cannot say gives a warning.
; RUN: bitlathe opt %s --to=nvvm -S
target triple = "nvptx64--nvidiacl"
$kernel = comdat any
@a.b = internal addrspace(1) global i8 1
@a_$_b = addrspace(1) global i8 2, section "mine"
@"größe" = addrspace(4) constant i8 3
@zeroed = addrspace(3) global i32 0

define weak_odr spir_kernel void @kernel(ptr writeonly %out) "nvvm.maxntid"="64,2" comdat align 16 {
  store ptr addrspace(1) @a.b, ptr %out
  ret void
}
