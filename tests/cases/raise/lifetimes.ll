; From release 22 a lifetime marker has no size and names the alloca itself, in that one's address space. A marker for
; anything else goes.
; RUN: bitlathe as --llvm=14 %s -o old.bc
; RUN: bitlathe opt old.bc --llvm=22 -S
; RUN: bitlathe link new.ll --lib old.bc -S

target datalayout = "A5"

declare void @llvm.lifetime.start.p0i8(i64 immarg, i8*) nounwind
declare void @llvm.lifetime.end.p0i8(i64 immarg, i8*) nounwind

define void @f(i8* %outside) {
  %slot = alloca [2 x i32], addrspace(5)
  %first = getelementptr [2 x i32], [2 x i32] addrspace(5)* %slot, i32 0, i32 0
  %bytes = addrspacecast i32 addrspace(5)* %first to i8*
  call void @llvm.lifetime.start.p0i8(i64 8, i8* %bytes)
  call void @llvm.lifetime.end.p0i8(i64 8, i8* %outside)
  ret void
}

;--- new.ll
target datalayout = "A5"

declare void @f(ptr)
declare void @llvm.lifetime.start.p5(ptr addrspace(5))

define void @main() {
  %slot = alloca i32, addrspace(5)
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %slot)
  call void @f(ptr null)
  ret void
}
