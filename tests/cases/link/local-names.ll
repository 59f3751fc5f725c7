; Locals never resolve against anything. They take a suffix, and a symbol keeps its name.
; RUN: bitlathe link a.ll b.ll c.ll -S

;--- a.ll
@x = internal global i32 1
@from_a = global ptr @x
;--- b.ll
@x = private global i32 2
@from_b = global ptr @x
;--- c.ll
@x = global i32 3
