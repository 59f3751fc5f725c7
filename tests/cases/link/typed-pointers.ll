; With typed pointers, recursive and opaque structs merge, and only a real difference of type costs a cast.
; A declaration may be replaced more than once.
; RUN: bitlathe link --llvm=14 a.ll b.ll c.ll -S

;--- a.ll
%list = type { %list*, %item* }
%item = type opaque
@head = external global %list
@open = external global [0 x i32]
@uses = global { %list*, [0 x i32]* } { %list* @head, [0 x i32]* @open }
;--- b.ll
%list = type { %list*, %item* }
%item = type { i64 }
@head = global %list zeroinitializer
@open = weak global [2 x i32] zeroinitializer
@second = global i32* getelementptr ([2 x i32], [2 x i32]* @open, i32 0, i32 1)
;--- c.ll
@open = global [3 x i32] [i32 1, i32 2, i32 3]
