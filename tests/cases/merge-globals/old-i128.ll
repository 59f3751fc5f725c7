; LLVM 18 and later align i128 to 16 on x86, even in an older module. The offsets must hold under both layouts, so the
; padding is explicit, and a variable whose size differs lies in an array of bytes.
; RUN: bitlathe opt %s --llvm=14 '--passes=merge-globals<cpu>' -S --report=report.json
; RUN: cat report.json
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"
@count = global i64 1, align 8
@wide = global i128 2, align 8
@pair = global { i64, i128 } { i64 3, i128 4 }, align 8
@last = global i8 5, align 1

define { i64, i128 }* @f() {
  ret { i64, i128 }* @pair
}
