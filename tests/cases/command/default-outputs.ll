; Without -o, `as` and `dis` write beside their input.
; RUN: bitlathe as a.ll
; RUN: bitlathe opt a.bc --mtriple=spir64 -o b.bc
; RUN: bitlathe dis b.bc
; RUN: cat b.ll
; RUN: bitlathe opt a.bc --passes=internalize --internalize-public-api-file=api.txt -S
; RUN: not bitlathe opt a.bc -o same --report=same
;--- a.ll
source_filename = "a.c"
@kept = global i32 1
@other = global i32 2
;--- api.txt

k*
