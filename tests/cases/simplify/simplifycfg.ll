; Constant branches fold, chains merge, and an empty block is bypassed unless a phi needs it to tell two edges apart.
; A block stays if its address is taken or its branch carries loop hints.
; RUN: bitlathe opt %s --passes=simplifycfg -S
@label = constant ptr blockaddress(@kept, %named)
declare void @work()

define i32 @tidied(i1 %c) {
entry:
  switch i32 2, label %dead [ i32 2, label %first ]
dead:
  br label %join
first:
  call void @work()
  br label %second
second:
  br i1 %c, label %left, label %right
left:
  br label %join
right:
  br label %join
join:
  %result = phi i32 [ 0, %dead ], [ 1, %left ], [ 2, %right ]
  ret i32 %result
}

define void @kept(i1 %c) {
entry:
  br label %named
named:
  br label %loop
loop:
  call void @work()
  br i1 %c, label %latch, label %done
latch:
  br label %loop, !llvm.loop !0
done:
  ret void
}

!0 = distinct !{!0, !{!"llvm.loop.unroll.disable"}}
