; Loops lose their locations but keep their hints, also in the loops that follow from them.
; RUN: bitlathe opt %s --strip-debug -S

define void @f(i1 %c) !dbg !3 {
first:
    #dbg_value(!DIArgList(i1 %c), !5, !DIExpression(DW_OP_LLVM_arg, 0), !4)
  br label %second, !dbg !4
second:
  br i1 %c, label %second, label %third, !llvm.loop !6
third:
  br label %third, !llvm.loop !7
}
!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C99, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "f.c", directory: "")
!3 = distinct !DISubprogram(name: "f", type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !1)
!4 = !DILocation(line: 1, scope: !3)
!5 = !DILocalVariable(name: "c", scope: !3)
!6 = distinct !{!6, !4, !4}
!7 = distinct !{!7, !4, !{!"llvm.loop.unroll.followup_all", !8}}
!8 = distinct !{!8, !4, !{!"llvm.loop.mustprogress"}}
