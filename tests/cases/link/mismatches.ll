; A call that does not suit its definition, or another architecture, is a warning, and under --strict a refusal.
; A call through an old C declaration that passes the right arguments is neither.
; RUN: bitlathe link program.ll library.ll --disable-output
; RUN: not bitlathe link program.ll library.ll --strict --disable-output
; RUN: bitlathe link program.ll arm.ll --disable-output
; RUN: not bitlathe link program.ll arm.ll --strict --disable-output

;--- program.ll
target triple = "x86_64-pc-linux-gnu"
declare i32 @wide(i32)
declare void @fast()
declare void @old(...)
define void @main() {
  call i32 @wide(i32 1)
  call void @fast()
  call void (...) @old(i32 1)
  ret void
}
;--- library.ll
define i64 @wide(i64 %x) { ret i64 %x }
define internal fastcc void @behind() { ret void }
@fast = alias void (), ptr @behind
define void @old(i32 %x) { ret void }
;--- arm.ll
target triple = "aarch64-pc-linux-gnu"
