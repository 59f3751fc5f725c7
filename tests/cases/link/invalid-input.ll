; A fault that the verifier finds after the link is laid to the input that it came from.
; RUN: not bitlathe link program.ll faulty.ll --disable-output
; RUN: not bitlathe link program.ll --lib faulty.ll --disable-output

;--- program.ll
@entry = global ptr @f
declare void @f()

;--- faulty.ll
define void @f() {
  %a = add i32 %a, 1
  ret void
}
