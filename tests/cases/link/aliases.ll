; An alias or an ifunc keeps pointing at its own module's definition, which is copied if it lost its name.
; RUN: bitlathe link a.ll b.ll -S

;--- a.ll
@table = global [2 x ptr] [ptr @portable, ptr @chosen]
declare i32 @portable()
declare void @chosen()
define i32 @sum() { ret i32 1 }
;--- b.ll
@portable = alias i32 (), ptr @sum
@chosen = ifunc void (), ptr @choose
define weak i32 @sum() { ret i32 2 }
define internal ptr @choose() { ret ptr null }
