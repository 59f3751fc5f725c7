; Debug info of another version is left out with a warning, and its flag does not reach the output.
; RUN: bitlathe link program.ll --lib library.ll -S

;--- program.ll
@entry = global ptr @f
declare void @f()
;--- library.ll
define void @f() !dbg !3 { ret void }
!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 2}
!1 = distinct !DICompileUnit(language: DW_LANG_C99, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "f.c", directory: "")
!3 = distinct !DISubprogram(name: "f", type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !1)
