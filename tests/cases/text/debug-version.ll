; Text without the current debug version loses its debug info, with a warning.
; RUN: bitlathe as %s -S -o -
; RUN: bitlathe as wrapped.ll -S -o -
define void @f() !dbg !0 {
  ret void, !dbg !DILocation(line: 1, scope: !0)
}
!0 = distinct !DISubprogram(name: "f", spFlags: DISPFlagDefinition)
;--- wrapped.ll
; As an argument, a node of one constant or null stands for its contents.
define void @f() !dbg !2 {
  call void @llvm.dbg.value(metadata !{i32 7}, metadata !3, metadata !DIExpression()), !dbg !4
  call void @llvm.dbg.value(metadata !{null}, metadata !3, metadata !DIExpression()), !dbg !4
  ret void
}
!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C99, file: !DIFile(filename: "a.c", directory: ""))
!2 = distinct !DISubprogram(name: "f", unit: !1, spFlags: DISPFlagDefinition)
!3 = !DILocalVariable(name: "x", scope: !2)
!4 = !DILocation(line: 1, scope: !2)
