; The answers fold through arithmetic, phis, selects and switches, and a whole dead loop goes. Other keys are 0. A value
; that changes in a loop is not folded, and a dead block whose address is taken stays, empty.
; RUN: bitlathe opt %s "--passes=nvvm-reflect<__CUDA_ARCH=700;__CUDA_FTZ=1>" -S
; RUN: not bitlathe opt unknown-key.ll --passes=nvvm-reflect -S
@arch = private addrspace(4) constant [12 x i8] c"__CUDA_ARCH\00"
@ftz = private constant [11 x i8] c"__CUDA_FTZ\00"
@other = private constant [6 x i8] c"OTHER\00"
@label = constant ptr blockaddress(@switch, %old)
declare i32 @__nvvm_reflect(ptr)
declare i32 @llvm.nvvm.reflect(ptr)
declare i1 @newer()

define i32 @branches(i32 %x, i1 %wanted) {
entry:
  %key = addrspacecast ptr addrspace(4) @arch to ptr
  %arch = call i32 @__nvvm_reflect(ptr %key)
  %major = sdiv i32 %arch, 100
  %recent = icmp sge i32 %major, 9
  %both = and i1 %wanted, %recent
  br i1 %both, label %loop, label %join, !prof !0
loop:
  %again = call i1 @newer()
  br i1 %again, label %loop, label %join
join:
  %was_new = phi i1 [ false, %entry ], [ %again, %loop ]
  %chosen = select i1 %was_new, i32 -1, i32 %x
  ret i32 %chosen
}

define i32 @switch() {
entry:
  %ftz = call i32 @llvm.nvvm.reflect(ptr @ftz)
  %other = call i32 @__nvvm_reflect(ptr @other)
  switch i32 %ftz, label %old [ i32 1, label %loop
                                i32 2, label %loop ]
old:
  ret i32 -1
loop:
  %count = phi i32 [ %other, %entry ], [ %other, %entry ], [ %next, %loop ]
  %next = add i32 %count, %ftz
  %more = icmp ult i32 %next, 10
  br i1 %more, label %loop, label %done
done:
  ret i32 %next
}

!0 = !{!"branch_weights", i32 1, i32 9}
;--- unknown-key.ll
declare i32 @__nvvm_reflect(ptr)
define i32 @f(ptr %key) {
  %answer = call i32 @__nvvm_reflect(ptr %key)
  ret i32 %answer
}
