; Metadata pins nothing. The unit still lists the variable, a debug value located there becomes undef, and the new
; instruction takes its user's location.
; RUN: bitlathe opt %s --llvm=15 --passes=merge-globals -S
@hits = global i32 0, align 4, !dbg !0

define void @bump() !dbg !8 {
  call void @llvm.dbg.value(metadata ptr @hits, metadata !11, metadata !DIExpression()), !dbg !10
  store i32 1, ptr @hits, align 4, !dbg !10
  ret void
}
declare void @llvm.dbg.value(metadata, metadata, metadata)

!llvm.dbg.cu = !{!2}
!llvm.module.flags = !{!6}
!notes = !{!7}
!0 = !DIGlobalVariableExpression(var: !1, expr: !DIExpression())
!1 = distinct !DIGlobalVariable(name: "hits", scope: !2, type: !5, isLocal: false, isDefinition: true)
!2 = distinct !DICompileUnit(language: DW_LANG_C99, file: !3, emissionKind: FullDebug, globals: !4)
!3 = !DIFile(filename: "hits.c", directory: ".")
!4 = !{!0}
!5 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!6 = !{i32 2, !"Debug Info Version", i32 3}
!7 = !{ptr @hits, !"note"}
!8 = distinct !DISubprogram(name: "bump", scope: !3, file: !3, type: !9, spFlags: DISPFlagDefinition, unit: !2)
!9 = !DISubroutineType(types: !{null})
!10 = !DILocation(line: 3, scope: !8)
!11 = !DILocalVariable(name: "p", scope: !8, type: !5)
