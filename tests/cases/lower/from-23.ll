; What LLVM 23 added: byte types, denormal_fpenv, prefalign, noipa, and flags on sitofp.
; RUN: bitlathe as --llvm=23 %s -o new.bc
; RUN: bitlathe opt new.bc --to=llvm-22 -S
@bytes = global [2 x b8] c"ab"

define ptr @copy(ptr dead_on_return %from, i32 %n) noipa nooutline denormal_fpenv(float: preservesign) prefalign(32) {
  %raw = load b64, ptr %from, align 8
  %pointer = bitcast b64 %raw to ptr
  %real = sitofp nsz i32 %n to float
  ret ptr %pointer
}
