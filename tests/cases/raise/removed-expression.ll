; An initializer with an expression that the new release lacks is refused by name, but only if it is needed.
; RUN: bitlathe as --llvm=14 old.ll -o old.bc
; RUN: not bitlathe opt old.bc --llvm=22 -S
; RUN: not bitlathe link old.bc needs-other.ll -S
; RUN: not bitlathe link needs-it.ll --lib old.bc -S
; RUN: bitlathe link needs-other.ll --lib old.bc -S

;--- old.ll
@base = global i8 0
@page = global i64 udiv (i64 ptrtoint (i8* @base to i64), i64 4096)
;--- needs-it.ll
@page = external global i64
@entry = global ptr @page
;--- needs-other.ll
@base = external global i8
@entry = global ptr @base
