; Arrays are joined in file order. A constructor keyed to a global that is not linked is left out.
; RUN: bitlathe link a.ll b.ll -S
; RUN: not bitlathe link a.ll constant.ll -S
; RUN: not bitlathe link a.ll plain.ll -S

;--- a.ll
@shared = weak global i32 0
@numbers = appending global [2 x i16] [i16 1, i16 2]
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @start, ptr @shared }]
define internal void @start() { unreachable }
;--- b.ll
@shared = weak global i32 0
@numbers = appending global [2 x i16] zeroinitializer
@llvm.global_ctors = appending global [2 x { i32, ptr, ptr }] [
  { i32, ptr, ptr } { i32 2, ptr @again, ptr @shared }, { i32, ptr, ptr } { i32 3, ptr @start, ptr null }]
define internal void @again() { unreachable }
define internal void @start() { unreachable }
;--- constant.ll
@numbers = appending constant [1 x i16] [i16 3]
;--- plain.ll
@numbers = global i16 3
