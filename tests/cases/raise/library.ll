; A library of release 14 joins a program of 22: pointers become opaque, debug intrinsics become records, its flags are
; no conflict, and an intrinsic whose arguments changed is declared twice. Either input may come first.
; RUN: bitlathe as --llvm=14 old.ll -o old.bc
; RUN: bitlathe as --llvm=22 new.ll -o new.bc
; RUN: bitlathe link new.bc --lib old.bc -S
; RUN: bitlathe link old.bc new.bc -S
; RUN: not bitlathe link new.bc --lib old.bc --llvm=19 -S

;--- new.ll
declare void @clear(ptr)
declare i64 @llvm.objectsize.i64(ptr, i1, i1, i1)
define void @main() {
  %slot = alloca i32, align 4
  call void @clear(ptr %slot)
  call i64 @llvm.objectsize.i64(ptr %slot, i1 false, i1 false, i1 false)
  ret void
}
!llvm.module.flags = !{!0, !1}
!0 = !{i32 8, !"PIC Level", i32 2}
!1 = !{i32 1, !"amdhsa_code_object_version", i32 400}
;--- old.ll
@text = private constant [2 x i8] c"a\00"
declare void @llvm.dbg.value(metadata, metadata, metadata)
declare void @llvm.dbg.addr(metadata, metadata, metadata)
declare i64 @llvm.objectsize.i64(i8*, i1)
define void @clear(i32* %p) !dbg !5 {
  call void @llvm.dbg.value(metadata i32* %p, metadata !7, metadata !DIExpression()), !dbg !6
  call void @llvm.dbg.addr(metadata i32* %p, metadata !7, metadata !DIExpression()), !dbg !6
  call i64 @llvm.objectsize.i64(i8* bitcast ([2 x i8]* @text to i8*), i1 false)
  ret void
}
!llvm.module.flags = !{!0, !1, !2}
!llvm.dbg.cu = !{!3}
!0 = !{i32 7, !"PIC Level", i32 1}
!1 = !{i32 1, !"amdgpu_code_object_version", i32 400}
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DICompileUnit(language: DW_LANG_C99, file: !4, emissionKind: FullDebug)
!4 = !DIFile(filename: "old.c", directory: "")
!5 = distinct !DISubprogram(name: "clear", type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !3)
!6 = !DILocation(line: 1, scope: !5)
!7 = !DILocalVariable(name: "p", scope: !5)
