; LLVM 19 dropped this intrinsic, and would take its call for that of an external function. A library is refused only
; if the call is needed.
; RUN: bitlathe as --llvm=16 %s -o old.bc
; RUN: bitlathe opt old.bc --llvm=18 -o fine.bc
; RUN: not bitlathe opt old.bc --llvm=19 -o out.bc
; RUN: not bitlathe link loads.ll --lib old.bc -o out.bc
; RUN: absent out.bc
; RUN: bitlathe link rests.ll --lib old.bc -o out.bc

declare float @llvm.amdgcn.buffer.load.f32(<4 x i32>, i32, i32, i1, i1)

define float @load(<4 x i32> %buffer) {
  %value = call float @llvm.amdgcn.buffer.load.f32(<4 x i32> %buffer, i32 0, i32 0, i1 false, i1 false)
  ret float %value
}

define void @rest() {
  ret void
}

;--- loads.ll
declare float @load(<4 x i32>)
@needed = global ptr @load

;--- rests.ll
declare void @rest()
@needed = global ptr @rest
