; Text as people write it: names, forward references, defaults left out, fields in any order, an undeclared intrinsic.
; RUN: bitlathe as %s -o a.bc
; RUN: bitlathe dis a.bc -o -
define i32 @sum(ptr %list, i32 %limit) #7 !dbg !30 {
  br label %loop
loop:
  %node = phi ptr [ %list, %0 ], [ %next, %loop ]   ; %next comes later
  %field = getelementptr %node, ptr %node, i64 0, i32 1
  %next = load ptr, ptr %field, !nonnull !{}
  %done = icmp eq ptr %next, @end
  br i1 %done, label %"all done", label %loop
"all done":
  call i32 @llvm.smin.i32(i32 %limit, i32 u0x7F) /* its number is implied */
  ret i32 %1, !dbg !DILocation(scope: !30, line: 9)
}
@end = constant %node { half 1.5, ptr null }
%node = type { half, ptr }
attributes #7 = { "a"="b" readonly nounwind }
!30 = distinct !DISubprogram(unit: !20, isDefinition: true, name: "sum")
!20 = distinct !DICompileUnit(file: !DIFile(directory: "", filename: "sum.c"), language: DW_LANG_C99)
!llvm.dbg.cu = !{!20}
!llvm.module.flags = !{!10}
!10 = !{i32 2, !"Debug Info Version", i32 3}
