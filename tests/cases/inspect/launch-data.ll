; `kernels --long` gives what a launch needs, and leaves out what is not known.
; RUN: bitlathe kernels %s --long
; RUN: bitlathe kernels spir.ll --long
; RUN: not bitlathe kernels %s --long --max-text-size=10
target triple = "nvptx64-nvidia-cuda"
@tile = internal addrspace(3) global [64 x float] undef
define ptx_kernel void @fill(i16 %count, ptr %out) "nvvm.maxntid"="32,4" {
  store float 0.0, ptr addrspace(3) @tile
  ret void
}
;--- spir.ll
target triple = "spir64"
define spir_kernel void @fill(i16 %count) !reqd_work_group_size !0 !kernel_arg_type !1 { ret void }
!0 = !{i32 8, i32 4, i32 1}
!1 = !{!"short"}
