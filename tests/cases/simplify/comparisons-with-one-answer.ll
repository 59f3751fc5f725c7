; A comparison folds when the bounds of its operands decide it, or when it asks whether two objects are one.
; RUN: bitlathe opt %s --passes=instsimplify,dce -S
@number = global i32 0
@empty = global {} zeroinitializer
declare void @report(i1)
define void @f(i1 %truth, i32 %any) {
  %wide = zext i1 %truth to i32
  %narrow = trunc i32 %wide to i16
  %again = sext i16 %narrow to i32
  %negative = icmp slt i32 %again, 0
  call void @report(i1 %negative)
  %wraps = add i32 %again, 2147483647
  %stays = icmp slt i32 %wraps, 0
  call void @report(i1 %stays)
  %slot = alloca [2 x i32]
  %same = icmp eq ptr %slot, @number
  call void @report(i1 %same)
  %may.share = icmp eq ptr %slot, @empty
  call void @report(i1 %may.share)
  ret void
}
