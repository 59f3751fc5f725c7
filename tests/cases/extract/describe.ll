; Arguments come from attachments, from the entry in opencl.kernels that older Clang wrote, or from the IR alone.
; RUN: bitlathe kernels %s --json
define spir_kernel void @attached(ptr %p) !kernel_arg_addr_space !0 !kernel_arg_name !1 !kernel_arg_type !2 !reqd_work_group_size !3 {
  ret void
}

define void @listed(ptr %0) {
  ret void
}

define ptx_kernel void @bare(ptr addrspace(1) %out, i32 %0) {
  ret void
}

define void @__clang_ocl_kern_imp_attached(ptr %p) !kernel_arg_addr_space !0 {
  ret void
}

!opencl.kernels = !{!4}
!0 = !{i32 2}
!1 = !{!"table"}
!2 = !{!"float4*"}
!3 = !{i32 64, i32 2, i32 1}
!4 = !{ptr @listed, !{!"kernel_arg_addr_space", i32 1}, !{!"kernel_arg_access_qual", !"read_only"}, !{!"reqd_work_group_size", i32 8, i32 8, i32 1}}
