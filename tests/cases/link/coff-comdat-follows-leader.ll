; On COFF a comdat takes the new name of a local leader, whichever file comes first.
; RUN: bitlathe link local.ll symbol.ll -S
; RUN: bitlathe link symbol.ll local.ll -S

;--- local.ll
target triple = "x86_64-pc-windows-msvc"
$tag = comdat nodeduplicate
@tag = internal constant i8 1, comdat
@user = global ptr @tag
;--- symbol.ll
target triple = "x86_64-pc-windows-msvc"
@tag = global i32 2
