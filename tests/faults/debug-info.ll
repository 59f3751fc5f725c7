; The faults for which LLVM strips debug info.
;--- locations
define void @f() !dbg !3 {
  call void @g(), !dbg !DILocation(line: 1, scope: !4, inlinedAt: !DILocation(line: 2, scope: !3))
  call void @g() ; debug: a call that can be inlined needs a location
  ret void, !dbg !DILocation(line: 1, scope: !4) ; debug: in another function's subprogram
}
define void @g() !dbg !4 {
  ret void
}
define void @h() !dbg !4 { ; debug: @g has the same DISubprogram
  ret void
}
!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C99, file: !2)
!2 = !DIFile(filename: "a.c", directory: "")
!3 = distinct !DISubprogram(name: "f", unit: !1, spFlags: DISPFlagDefinition)
!4 = distinct !DISubprogram(name: "g", unit: !1, spFlags: DISPFlagDefinition)
;--- variables
define void @f(i32 %x) !dbg !3 {
    #dbg_value(i32 %x, !5, !DIExpression(DW_OP_constu, 4096, DW_OP_plus, DW_OP_stack_value), !8)
    #dbg_value(i32 %x, !5, !DIExpression(DW_OP_LLVM_fragment, 16, 32), !8) ; debug: reaches outside its variable
    #dbg_value(i32 %x, !6, !DIExpression(), !8) ; debug: two variables describe argument 1
    #dbg_value(i32 %x, !7, !DIExpression(), !8) ; debug: not of its location's subprogram
    #dbg_value(i32 %later, !5, !5, !8) ; debug: must be a DIExpression
    #dbg_value(!{null}, !5, !DIExpression(), !8) ; debug: what is tracked must be a value
  %later = add i32 %x, 1
  ret void
}
!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C99, file: !2)
!2 = !DIFile(filename: "a.c", directory: "")
!3 = distinct !DISubprogram(name: "f", unit: !1, spFlags: DISPFlagDefinition)
!4 = distinct !DISubprogram(name: "g", unit: !1, spFlags: DISPFlagDefinition)
!5 = !DILocalVariable(name: "x", arg: 1, scope: !3, type: !DIBasicType(name: "int", size: 32))
!6 = !DILocalVariable(name: "y", arg: 1, scope: !3)
!7 = !DILocalVariable(name: "z", scope: !4)
!8 = !DILocation(line: 1, scope: !3)
;--- intrinsics-need-locations 16
declare void @llvm.dbg.value(metadata, metadata, metadata)
define void @f(i32 %x) !dbg !3 {
  call void @llvm.dbg.value(metadata i32 %x, metadata !5, metadata !DIExpression()) ; debug: needs a location
  ret void
}
!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C99, file: !2)
!2 = !DIFile(filename: "a.c", directory: "")
!3 = distinct !DISubprogram(name: "f", unit: !1, spFlags: DISPFlagDefinition)
!4 = distinct !DISubprogram(name: "g", unit: !1, spFlags: DISPFlagDefinition)
!5 = !DILocalVariable(name: "x", scope: !3)
;--- nodes
!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C99, file: !2, retainedTypes: !{!3, !4, !5, !6, !7})
!2 = !DIFile(filename: "a.c", directory: "", checksumkind: CSK_MD5, checksum: "abc") ; debug: the checksum
!3 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !2) ; debug: `baseType` must be a type
!4 = !DIBasicType(tag: DW_TAG_member) ; debug: cannot have the tag 13
!5 = !DISubroutineType(types: !{!"int"}) ; debug: `types` must be a list of types
!6 = !DICompositeType(tag: DW_TAG_array_type) ; debug: an array needs a `baseType`
!7 = !DIDerivedType(tag: DW_TAG_set_type, baseType: !DIBasicType(encoding: DW_ATE_float)) ; debug: must be ordinal
;--- unit-not-listed
define void @f() !dbg !3 {
  ret void
}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C99, file: !2) ; debug: missing from !llvm.dbg.cu
!2 = !DIFile(filename: "a.c", directory: "")
!3 = distinct !DISubprogram(name: "f", unit: !1, spFlags: DISPFlagDefinition)
;--- stripping-would-not-cure-it
!kept = !{!0}
!0 = !DIBasicType(tag: DW_TAG_member) ; error: cannot have the tag 13
;--- another-version-is-not-checked
define void @f() !dbg !1 {
  ret void
}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 2}
!1 = !{}
;--- location-outside-debug-info
define void @f() !dbg !3 {
  ret void, !note !5
}
!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C99, file: !2)
!2 = !DIFile(filename: "a.c", directory: "")
!3 = distinct !DISubprogram(name: "f", unit: !1, spFlags: DISPFlagDefinition)
!4 = !DILocation(line: 1, scope: !3)
!5 = distinct !{!5, !4} ; error: may lead to a DILocation
;--- location-in-a-loop-that-a-note-names
define void @f() !dbg !3 {
  br label %next, !llvm.loop !5
next:
  ret void, !note !5
}
!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C99, file: !2)
!2 = !DIFile(filename: "a.c", directory: "")
!3 = distinct !DISubprogram(name: "f", unit: !1, spFlags: DISPFlagDefinition)
!4 = !DILocation(line: 1, scope: !3)
!5 = distinct !{!5, !4}
;--- atom-without-key-instructions 21
define void @f() !dbg !3 {
  ret void, !dbg !DILocation(line: 1, scope: !3, atomGroup: 1, atomRank: 1) ; debug: needs a subprogram with
}
!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C99, file: !2)
!2 = !DIFile(filename: "a.c", directory: "")
!3 = distinct !DISubprogram(name: "f", unit: !1, spFlags: DISPFlagDefinition)
!4 = !DILocation(line: 1, scope: !3)
;--- tracking-a-node
define void @f() !dbg !3 {
  #dbg_value(!2, !5, !DIExpression(), !4) ; debug: what is tracked must be a value
  ret void
}
!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C99, file: !2)
!2 = !DIFile(filename: "a.c", directory: "")
!3 = distinct !DISubprogram(name: "f", unit: !1, spFlags: DISPFlagDefinition)
!4 = !DILocation(line: 1, scope: !3)
!5 = !DILocalVariable(name: "v", scope: !3)
