; CPU mode on typed pointers: the module's own init fills the buffer first, pointers between merged variables are
; stored, and whatever comes to load the buffer's address stops claiming that it reads nothing.
; RUN: bitlathe opt %s --llvm=14 --passes=merge-globals<cpu> -S
target datalayout = "e-i64:64"
@cells = global [2 x i64] [i64 8, i64 9], align 8
@cursor = global { i8, i64* } { i8 4, i64* getelementptr ([2 x i64], [2 x i64]* @cells, i64 0, i64 1) }, align 8

define i8* @address() readnone speculatable nounwind {
  ret i8* bitcast ([2 x i64]* @cells to i8*)
}

define i8* @caller(i8* readnone %unused) readnone {
  %p = call i8* @address() readnone
  call void @pure() readnone
  ret i8* %p
}

define void @pure() readnone {
  ret void
}

define void @init() argmemonly {
  ret void
}
