; One text is printed in the syntax of each release, and a release refuses what it lacks.
; RUN: bitlathe as %s --llvm=15 -S -o -
; RUN: bitlathe as %s --llvm=19 -S -o -
; RUN: bitlathe as %s -S -o -
; RUN: bitlathe as typed.ll -S -o -
; RUN: bitlathe as typed.ll --llvm=16 -S -o -
; RUN: not bitlathe as %s --llvm=14 -o a.bc
; RUN: not bitlathe as %s --llvm=13 -o a.bc
; RUN: not bitlathe as flags.ll --llvm=17 -o a.bc
; RUN: not bitlathe as removed.ll -o a.bc
; RUN: absent a.bc
define <2 x i8> @f(ptr nocapture %p, <2 x i8> %v) argmemonly readonly {
  %w = shufflevector <2 x i8> %v, <2 x i8> <i8 1, i8 1>, <2 x i32> <i32 undef, i32 2>
  ret <2 x i8> %w
}
;--- typed.ll
declare i8* @f({ i32 } addrspace(1)*)
;--- flags.ll
define i8 @f(i8 %x) {
  %y = or disjoint i8 %x, 1
  ret i8 %y
}
;--- removed.ll
@g = global i64 shl (i64 ptrtoint (ptr @g to i64), i64 1)
