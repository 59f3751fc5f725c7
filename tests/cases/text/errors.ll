; An error gives the line, the column, the line itself and what was expected.
; RUN: not bitlathe as word.ll
; RUN: not bitlathe as type.ll
; RUN: not bitlathe as value.ll
; RUN: not bitlathe as block.ll
; RUN: not bitlathe as terminator.ll
; RUN: not bitlathe as twice.ll
; RUN: not bitlathe as number.ll
; RUN: not bitlathe as brace.ll
; RUN: not bitlathe as string.ll
; RUN: not bitlathe as float.ll --llvm=22
; RUN: not bitlathe as field.ll
; RUN: not bitlathe as required.ll
; RUN: not bitlathe as node.ll
; RUN: not bitlathe as assembly.ll
; RUN: not bitlathe as order.ll
; RUN: not bitlathe as zero.ll
; RUN: not bitlathe as layout.ll
;--- word.ll
define void @f() {
  %x = lod i32, ptr null
  ret void
}
;--- type.ll
define i32 @f(i64 %x) {
  ret i32 %x
}
;--- value.ll
define i32 @f() {
  ret i32 %missing
}
;--- block.ll
define void @f() {
  br label %nowhere
}
;--- terminator.ll
define void @f() {
  %x = add i32 1, 1
}
;--- twice.ll
@g = global i8 0
@g = global i8 1
;--- number.ll
define void @f(i8) {
  %1 = add i8 1, 1
  ret void
}
;--- brace.ll
define void @f() {
  ret void
;--- string.ll
@s = constant [2 x i8] c"hi
;--- float.ll
@f = global float 0.1
;--- field.ll
!0 = !DIFile(filename: "a.c", folder: "")
;--- required.ll
!0 = !DIFile(filename: "a.c")
;--- node.ll
!list = !{!4}
;--- assembly.ll
define void @f() {
  %x = call i32 asm "nop", ""()
  ret void
}
;--- order.ll
define void @f() {
  call void asm "", "~{memory},r"(i32 0)
  ret void
}
;--- zero.ll
define void @f(i8 %"a\00") {
  ret void
}
;--- layout.ll
target datalayout = "e-q:3"
