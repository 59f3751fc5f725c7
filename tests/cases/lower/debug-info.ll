; Debug records become calls, nodes get their older layouts, and one warning lists what was left out.
; RUN: bitlathe opt %s --to=llvm-14 -S
; RUN: bitlathe opt %s --to=llvm-7 -o old.bc
; RUN: bitlathe opt old.bc -S
@text = private constant [1 x i8] zeroinitializer, !dbg !20

define void @f(i32 %a, i32 %b) !dbg !3 {
  %slot = alloca [3 x i32], align 4, !DIAssignID !15
    #dbg_assign(i1 poison, !7, !DIExpression(), !15, ptr %slot, !DIExpression(), !14)
    #dbg_value(!DIArgList(i32 %a, i32 %b), !5, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_stack_value), !14)
    #dbg_value(i32 %a, !5, !DIExpression(DW_OP_LLVM_extract_bits_zext, 0, 8), !14)
    #dbg_value(i32 %b, !5, !DIExpression(), !14)
  store i32 %a, ptr %slot, align 4, !DIAssignID !16
    #dbg_assign(i32 %a, !7, !DIExpression(DW_OP_LLVM_fragment, 0, 32), !16, ptr %slot, !DIExpression(), !14)
  ret void, !dbg !14
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C17, file: !1, emissionKind: FullDebug, globals: !{!20}, nameTableKind: None)
!1 = !DIFile(filename: "f.c", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, line: 1, type: !4, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !{!5, !7, !13}, keyInstructions: true)
!4 = !DISubroutineType(types: !{null})
!5 = !DILocalVariable(name: "sum", scope: !3, file: !1, line: 2, type: !10)
!6 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!7 = !DILocalVariable(name: "array", scope: !3, file: !1, line: 3, type: !8)
!8 = !DICompositeType(tag: DW_TAG_array_type, baseType: !6, size: 96, elements: !{!9})
!9 = !DISubrange(lowerBound: -1, upperBound: 1)
!10 = !DICompositeType(tag: DW_TAG_enumeration_type, name: "sign", baseType: !6, size: 32, elements: !{!11, !12})
!11 = !DIEnumerator(name: "minus", value: -2)
!12 = !DIEnumerator(name: "most", value: 18446744073709551615, isUnsigned: true)
!13 = !DIImportedEntity(tag: DW_TAG_imported_declaration, scope: !3, entity: !10)
!14 = !DILocation(line: 4, column: 2, scope: !3, atomGroup: 1, atomRank: 1)
!15 = distinct !DIAssignID()
!16 = distinct !DIAssignID()
!20 = !DIGlobalVariableExpression(var: !21, expr: !DIExpression())
!21 = distinct !DIGlobalVariable(scope: null, file: !1, type: !6, isLocal: true, isDefinition: true)
