; A kernel that is only called is demoted, one whose address is taken stays a kernel, and the lists follow.
; RUN: bitlathe kernels %s
; RUN: bitlathe extract %s --kernel=outer -S
; RUN: not bitlathe extract %s --kernel=helper -S
; RUN: not bitlathe extract %s --kernel-index=4 -S
target triple = "nvptx64-nvidia-cuda"
$called = comdat any
@kept = global i32 0
@only_for_spare = global i32 0
@.outer = private constant [2 x i8] c"o\00", section "llvm.metadata"
@.spare = private constant [2 x i8] c"s\00", section "llvm.metadata"
@llvm.used = appending global [2 x ptr] [ptr @spare, ptr @kept], section "llvm.metadata"
@llvm.compiler.used = appending global [1 x ptr] [ptr @called], section "llvm.metadata"
@llvm.global.annotations = appending global [2 x { ptr, ptr }] [{ ptr, ptr } { ptr @outer, ptr @.outer }, { ptr, ptr } { ptr @spare, ptr @.spare }], section "llvm.metadata"
declare void @enqueue(ptr)

define weak_odr protected ptx_kernel void @called() comdat !kernel_arg_addr_space !0 !reqd_work_group_size !1 !other !0 {
  ret void
}

define void @enqueued() {
  ret void
}

define void @outer() !kernel_arg_addr_space !0 {
  call void @helper()
  call void @enqueue(ptr @enqueued)
  ret void
}

define void @helper() {
  call ptx_kernel void @called()
  ret void
}

define void @spare() {
  store i32 1, ptr @only_for_spare
  ret void
}

!opencl.kernels = !{!2, !0, !3, !3, !4}
!nvvm.annotations = !{!5, !6}
!notes = !{!2}
!0 = !{}
!1 = !{i32 1, i32 1, i32 1}
!2 = !{ptr @spare}
!3 = !{ptr @outer}
!4 = !{ptr @enqueue}
!5 = !{ptr @enqueued, !"maxntidx", i32 8, !"kernel", i32 1}
!6 = !{ptr @called, !"kernel", i32 1}
