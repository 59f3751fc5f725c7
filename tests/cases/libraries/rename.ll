; Renames apply at once, so a wrapper can reach what it wraps. Under --only-needed they come before the second file.
; RUN: bitlathe link program.ll --lib library.ll --rename=real=open --rename=open=wrapper -S
; RUN: bitlathe link --only-needed program.ll library.ll --rename=open=wrapper --rename=real=open -S
; RUN: not bitlathe link program.ll --rename=open=a --rename=open=b -S

;--- program.ll
@table = global [2 x ptr] [ptr @open, ptr @real]
@open = external global i8
@real = external global i8

;--- library.ll
@open = global i8 1
@wrapper = global i8 2
