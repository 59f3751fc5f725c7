; Padding appears only where plain layout falls short. A large variable without align gets 16, and a taken type name
; gets a suffix.
; RUN: bitlathe opt %s --passes=merge-globals -S --report=report.json
; RUN: cat report.json
target datalayout = "e-i64:64"
%struct.__GPUBuffer = type { i1 }
@tag = global i8 1
@0 = internal global i64 2, align 1
@flag = global %struct.__GPUBuffer zeroinitializer, align 1
@large = global [17 x i8] zeroinitializer
@wide = common global i16 0, align 32

define ptr @f() {
  store ptr @0, ptr getelementptr (i8, ptr @large, i64 ptrtoint (ptr @f to i64))
  ret ptr @wide
}
