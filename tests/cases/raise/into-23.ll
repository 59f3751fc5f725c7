; What LLVM 23's reader upgrades and its parser does not: attributes, target memory on AArch64, the cast after a
; musttail call, a subprogram without a type, and a function's static variable.
; RUN: bitlathe as --llvm=22 %s -o old.bc
; RUN: bitlathe opt old.bc --llvm=23 -S

target triple = "aarch64-unknown-linux-gnu"

@calls = internal global i32 0, !dbg !5

declare void @note() memory(inaccessiblemem: write) "uniform-work-group-size"="false"

define ptr @f() "denormal-fp-math-f32"="preserve-sign" "nooutline" "uniform-work-group-size"="true" !dbg !3 {
  %result = musttail call ptr @f(), !dbg !7
  %same = bitcast ptr %result to ptr
  ret ptr %same
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug, globals: !{!5})
!1 = !DIFile(filename: "f.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", scope: !1, file: !1, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!5 = !DIGlobalVariableExpression(var: !6, expr: !DIExpression())
!6 = distinct !DIGlobalVariable(name: "calls", scope: !3, file: !1, type: !4, isLocal: true, isDefinition: true)
!7 = !DILocation(line: 1, scope: !3)
