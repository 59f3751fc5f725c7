; Blocks, phis and dominance.
;--- use-before-definition
define i32 @f() {
  %a = add i32 %b, 1 ; error: `%b = add i32 1, 1` does not dominate
  %b = add i32 1, 1
  ret i32 %a
}
;--- one-arm-does-not-dominate-the-join
define i32 @f(i1 %c) {
  br i1 %c, label %arm, label %join
arm:
  %v = add i32 1, 1
  br label %join
join:
  ret i32 %v ; error: does not dominate
}
;--- every-fault-is-listed
define i32 @f() {
  %a = add i32 %a, 1 ; error: only a phi may use its own result
  %b = add i32 %c, 1 ; error: does not dominate
  %c = add i32 1, 1
  ret i32 %a
}
define void @g() {
entry:
  br label %entry ; error: nothing may branch to the entry block
}
;--- unreachable-code-may-use-anything
define i32 @f() {
  ret i32 0
dead:
  %a = add i32 %a, %b
  %b = add i32 %c, 1
  br label %dead
other:
  %c = add i32 1, 1
  ret i32 %b
}
;--- unreachable-definition
define i32 @f() {
  br label %live
dead:
  %v = add i32 1, 1
  br label %live
live:
  ret i32 %v ; error: does not dominate
}
;--- loop-with-two-entries
define i32 @f(i1 %c) {
entry:
  br i1 %c, label %a, label %b
a:
  %x = phi i32 [ 0, %entry ], [ %y, %b ]
  br label %b
b:
  %y = phi i32 [ 0, %entry ], [ %x, %a ]
  br i1 %c, label %a, label %out
out:
  %sum = add i32 %y, %y
  ret i32 %x ; error: does not dominate
}
;--- phi-value-must-reach-its-edge
define i32 @f(i1 %c) {
entry:
  br i1 %c, label %arm, label %join
arm:
  %v = add i32 1, 1
  br label %join
join:
  %p = phi i32 [ %v, %entry ], [ %v, %arm ] ; error: does not dominate
  ret i32 %p
}
;--- phi-entries
define void @f(i1 %c) {
entry:
  br i1 %c, label %join, label %join
join:
  %right = phi i32 [ 1, %entry ], [ 1, %entry ]
  %short = phi i32 [ 1, %entry ] ; error: number 2, and the phi's entries 1
  %stranger = phi i32 [ 1, %entry ], [ 1, %join ] ; error: not the block's predecessors
  %ambiguous = phi i32 [ 1, %entry ], [ 2, %entry ] ; error: two values for one predecessor
  %a = add i32 1, 1
  %late = phi i32 [ 1, %entry ], [ 1, %entry ] ; error: phis must come first
  ret void
}
;--- result-of-invoke
declare i32 @g()
define i32 @f(i1 %c) personality ptr @g {
entry:
  br i1 %c, label %call, label %shared
call:
  %v = invoke i32 @g() to label %shared unwind label %pad
shared:
  %p = phi i32 [ 0, %entry ], [ %v, %call ]
  ret i32 %v ; error: does not dominate
pad:
  %l = landingpad i32 cleanup
  ret i32 %v ; error: does not dominate
}
;--- invoke-into-a-loop
declare i32 @g()
define i32 @f() personality ptr @g {
  %v = invoke i32 @g() to label %loop unwind label %pad
loop:
  %w = add i32 %v, 1
  br label %loop
pad:
  %l = landingpad i32 cleanup
  resume i32 %l
}
;--- address-of-entry
@p = global ptr blockaddress(@f, %entry) ; error: names the entry block of @f
define void @f() {
entry:
  ret void
}
;--- naked-uses-argument
define i32 @f(i32 %x) naked {
  ret i32 %x ; error: a naked function cannot use its arguments
}
;--- naked-used-arguments-before-20 19
define i32 @f(i32 %x) naked {
  ret i32 %x
}
