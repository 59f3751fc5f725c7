; An intrinsic prints without the attributes that an optimiser inferred for it, and then shares a group with its like.
; RUN: bitlathe as %s -o a.bc
; RUN: bitlathe dis a.bc -o -
declare i32 @llvm.eh.typeid.for.p0(ptr) nofree nosync nounwind memory(none)
declare i32 @llvm.ctpop.i32(i32) mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare i64 @llvm.ctpop.i64(i64) nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare i32 @ordinary(ptr) nofree nosync nounwind memory(none)
