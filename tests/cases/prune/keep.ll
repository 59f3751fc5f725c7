; --keep spares what it names, whatever the linkage, and says what is left and why.
; RUN: bitlathe link %s --keep=entry --keep=inline_* -S
; RUN: bitlathe link %s --keep=entry --why=missing --disable-output
; RUN: not bitlathe link %s --keep=entry --no-undefined --disable-output
; RUN: bitlathe link %s --keep=entry --no-undefined --allow-undefined=mis* --disable-output
; RUN: not bitlathe link %s --keep=entyr --disable-output
; RUN: not bitlathe link %s --keep-kernels --disable-output
; RUN: not bitlathe link %s --keep=entry --why=dead --disable-output

@table = constant ptr @helper
declare void @missing()
declare extern_weak void @optional()
declare void @only_dead()
define ptr @entry() { ret ptr @table }
define void @helper() {
  call void @missing()
  call void @optional()
  ret void
}
define linkonce_odr void @inline_one() { ret void }
define void @dead() {
  call void @only_dead()
  ret void
}
