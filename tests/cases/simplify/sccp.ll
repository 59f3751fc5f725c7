; A value that a loop would change only on a path that never runs is constant, and so is a load from a constant table.
; A branch on undef is not decided, and an optnone function is left alone.
; RUN: bitlathe opt %s --passes=sccp -S
@table = constant [2 x i32] [i32 7, i32 9]
declare i1 @again()

define i32 @settled() {
entry:
  br label %loop
loop:
  %index = phi i64 [ 1, %entry ], [ %next, %latch ]
  %is_one = icmp eq i64 %index, 1
  br i1 %is_one, label %latch, label %change
change:
  br label %latch
latch:
  %next = phi i64 [ %index, %loop ], [ 0, %change ]
  %again = call i1 @again()
  br i1 %again, label %loop, label %done
done:
  %address = getelementptr [2 x i32], ptr @table, i64 0, i64 %next
  %entry.value = load i32, ptr %address
  ret i32 %entry.value
}

define i32 @undecided() {
  br i1 undef, label %one, label %two
one:
  ret i32 1
two:
  ret i32 2
}

define i32 @debugged() noinline optnone {
  %three = add i32 1, 2
  ret i32 %three
}
