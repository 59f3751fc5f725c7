; A variadic i128 that finds no two registers goes on the stack whole, a half is rounded by way of a float, and
; assembly gets the addresses of its labels. A newer processor becomes the baseline, and stack probes go with a warning.
; RUN: bitlathe opt %s --to=llvm-10 -S
; RUN: not bitlathe opt outputs.ll --to=llvm-14 -o out.bc
; RUN: not bitlathe opt bfloat.ll --to=llvm-14 -o out.bc
; RUN: not bitlathe opt huge.ll --to=llvm-15 -o out.bc
target triple = "x86_64-pc-linux-gnu"

declare void @print(ptr, ...)

define half @mixed(ptr %text, i128 %wide, double %real) "target-cpu"="znver4" "probe-stack"="inline-asm" {
  tail call void (ptr, ...) @print(ptr %text, i128 %wide, double %real, i128 %wide, i128 noundef %wide, i32 1)
  callbr void asm "jmp ${0:l}", "!i,~{flags}"() to label %next [label %out]

next:
  ret half 0.0

out:
  %narrow = fptrunc double %real to half
  ret half %narrow
}

;--- outputs.ll
define i32 @result() {
  %value = callbr i32 asm "", "=r,!i"() to label %next [label %out]
next:
  ret i32 0
out:
  ret i32 %value
}

;--- bfloat.ll
define void @sum(ptr %at) {
  %twice = fadd bfloat 1.0, 1.0
  store bfloat %twice, ptr %at
  ret void
}

;--- huge.ll
define i256 @third(i256 %x) {
  %third = udiv i256 %x, 3
  ret i256 %third
}
