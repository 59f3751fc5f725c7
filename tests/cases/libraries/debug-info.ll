; Only the units that linked code belongs to are listed, with only the variables that were linked.
; RUN: bitlathe link program.ll --lib library.ll -S

;--- program.ll
@entry = global ptr @used
@used = external global i32
;--- library.ll
@used = global i32 1, !dbg !4
@spare = global i32 2, !dbg !6
@elsewhere = global i32 3, !dbg !8
!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1, !2}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C99, file: !3, emissionKind: FullDebug, globals: !{!4, !6}, retainedTypes: !{!11})
!2 = distinct !DICompileUnit(language: DW_LANG_C99, file: !3, emissionKind: FullDebug, globals: !{!8})
!3 = !DIFile(filename: "library.c", directory: "")
!4 = !DIGlobalVariableExpression(var: !5, expr: !DIExpression())
!5 = distinct !DIGlobalVariable(name: "used", scope: !1, type: !10, isDefinition: true)
!6 = !DIGlobalVariableExpression(var: !7, expr: !DIExpression())
!7 = distinct !DIGlobalVariable(name: "spare", scope: !1, type: !10, isDefinition: true)
!8 = !DIGlobalVariableExpression(var: !9, expr: !DIExpression())
!9 = distinct !DIGlobalVariable(name: "elsewhere", scope: !2, type: !10, isDefinition: true)
!10 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!11 = !DIBasicType(name: "unused", size: 8, encoding: DW_ATE_signed)
