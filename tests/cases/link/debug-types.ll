; Types with one identifier become one node, and a definition replaces an earlier declaration.
; The definition counts even if only a variable that is not linked uses it, whichever file comes first.
; RUN: bitlathe link a.ll b.ll -S
; RUN: bitlathe link a.ll unused.ll -S
; RUN: bitlathe link unused.ll a.ll -S

;--- a.ll
!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !2, emissionKind: FullDebug, retainedTypes: !{!3})
!2 = !DIFile(filename: "a.cpp", directory: "")
!3 = !DICompositeType(tag: DW_TAG_structure_type, name: "S", flags: DIFlagFwdDecl, identifier: "_ZTS1S")
;--- b.ll
!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !2, emissionKind: FullDebug, retainedTypes: !{!3})
!2 = !DIFile(filename: "b.cpp", directory: "")
!3 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "S", size: 8, elements: !{!4}, identifier: "_ZTS1S")
!4 = !DIDerivedType(tag: DW_TAG_member, name: "self", scope: !3, baseType: !3)

;--- unused.ll
@unused = linkonce_odr global i8 0, !dbg !1

!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = !DIGlobalVariableExpression(var: !2, expr: !DIExpression())
!2 = distinct !DIGlobalVariable(name: "unused", type: !3, isDefinition: true)
!3 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "S", size: 8, identifier: "_ZTS1S")
