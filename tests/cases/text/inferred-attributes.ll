; An intrinsic that LLVM knows prints without what passes did to its attributes, and then shares a group with its like.
; RUN: bitlathe as %s -o a.bc
; RUN: bitlathe dis a.bc -o -
declare i32 @llvm.eh.typeid.for.p0(ptr) nofree nosync nounwind memory(none)
declare i32 @llvm.ctpop.i32(i32) mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare i64 @llvm.ctpop.i64(i64) nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare i32 @ordinary(ptr) nofree nosync nounwind memory(none)
declare void @llvm.trap() cold nobuiltin noreturn nounwind "target-cpu"="x86-64"
declare void @llvm.vendor.thing() mustprogress "kept"
