; A cycle of phis that nothing needs goes, and so does a call without effects. A call that may not return stays.
; RUN: bitlathe opt %s --passes=adce -S
declare i32 @pure() nounwind willreturn memory(none)
declare i32 @may_loop() nounwind memory(none)

define void @f(ptr %p, i1 %again) {
entry:
  %start = call i32 @pure()
  %unused = call i32 @may_loop()
  %plain = load i32, ptr %p
  %volatile = load volatile i32, ptr %p
  br label %loop
loop:
  %count = phi i32 [ %start, %entry ], [ %next, %loop ]
  %next = add i32 %count, %plain
  br i1 %again, label %loop, label %done
done:
  ret void
}
