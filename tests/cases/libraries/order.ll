; Libraries that need each other resolve in either order. The program's definition wins, then the first library's,
; and a body that is only there to be inlined yields to a real one.
; RUN: bitlathe link program.ll --lib a.ll --lib b.ll -S
; RUN: bitlathe link program.ll --lib b.ll --lib a.ll -S

;--- program.ll
@entry = global ptr @first
@first = external global ptr
@own = weak global i8 0
;--- a.ll
@first = global ptr @second
@second = external global ptr
@third = global [3 x ptr] [ptr @own, ptr @both, ptr @inline]
@own = global i8 1
@both = global i8 1
@inline = available_externally global i8 1
@spare = global i8 1
;--- b.ll
@second = global ptr @third
@third = external global ptr
@both = global i8 2
@inline = global i8 2
