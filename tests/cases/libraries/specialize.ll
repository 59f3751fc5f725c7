; --define beats a library's default, --rename changes only the program's uses, and --inherit-attributes fills gaps.
; RUN: bitlathe link program.ll --lib library.ll --define=fast=1 --define=bias=-2 --rename=sine=checked_sine --inherit-attributes -S
; RUN: bitlathe link program.ll --lib library.ll --define=fsat=1 --disable-output
; RUN: not bitlathe link program.ll --lib library.ll --define=fast=256 --disable-output
; RUN: not bitlathe link program.ll --lib library.ll --define=sine=1 --disable-output
; RUN: not bitlathe link program.ll --lib library.ll --define=own=1 --disable-output
; RUN: not bitlathe link program.ll --lib library.ll --rename=main=other --disable-output

;--- program.ll
@own = global i8 0
declare void @sine()
define void @main() "target-cpu"="gfx900" "target-features"="+dpp" {
  call void @sine()
  ret void
}
;--- library.ll
@fast = linkonce_odr constant i8 0
@bias = external constant i128
define void @sine() "target-features"="+own" {
  load i8, ptr @fast, align 1
  load i128, ptr @bias, align 8
  ret void
}
define void @checked_sine() {
  call void @sine()
  ret void
}
