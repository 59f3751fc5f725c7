; Before LLVM 18, x86 aligns i128 to 8 bytes. The second field of %pair must stay at offset 16, and its size at 32.
; RUN: bitlathe opt %s --to=llvm-17 -S
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

%pair = type { i8, i128 }
@pairs = global [2 x %pair] [%pair { i8 1, i128 2 }, %pair zeroinitializer]
@last = global ptr getelementptr ([2 x %pair], ptr @pairs, i64 0, i64 1, i32 1)

define %pair @swap(ptr byval(%pair) %from, %pair %new, i64 %index) {
  %slot = alloca i192, align 16
  %wide = getelementptr %pair, ptr @pairs, i64 %index, i32 1
  %old = load %pair, ptr %from, align 16
  store %pair %new, ptr %from, align 16
  ret %pair %old
}
