; --only-needed, --internalize and --override, and the refusal that --override lifts.
; RUN: bitlathe link --only-needed --internalize a.ll b.ll -S
; RUN: not bitlathe link a.ll b.ll -S
; RUN: bitlathe link a.ll --override b.ll -S

;--- a.ll
@entry = global ptr @needed
@needed = external global ptr
@twice = global i32 1
;--- b.ll
@needed = global ptr @indirect
@indirect = global ptr @twice
@twice = global i32 2
@spare = global i32 2
!marks = !{!0}
!0 = !{ptr @spare, ptr @needed}
