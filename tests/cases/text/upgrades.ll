; Old forms that a newer module may keep in bitcode are converted for text, so that the text parses again.
; RUN: bitlathe as %s -o old.bc
; RUN: bitlathe opt old.bc --llvm=22 -S -o new.ll
; RUN: cat new.ll
; RUN: bitlathe verify new.ll
; RUN: bitlathe as imports.ll --llvm=17 -S -o -
target datalayout = "e-m:e-i64:64-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"
@g = global i8 0
declare void @llvm.memset.p0i8.i64(i8*, i8, i64, i1)
declare void @llvm.va_end(i8*)
define <2 x i64> @expressions(i1 %c) {
entry:
  call void @llvm.memset.p0i8.i64(i8* @g, i8 0, i64 and (i64 ptrtoint (i8* @g to i64), i64 1), i1 false)
  call void @llvm.va_end(i8* @g)
  br i1 %c, label %join, label %other
other:
  ret <2 x i64> <i64 1, i64 add (i64 shl (i64 ptrtoint (i8* @g to i64), i64 2), i64 3)>
join:
  %quotient = phi i64 [ udiv (i64 8, i64 ptrtoint (i8* @g to i64)), %entry ]
  ret <2 x i64> zeroinitializer
}
define void @labels(i32 %x) {
  callbr void asm "", "r,X,~{memory}"(i32 %x, i8* blockaddress(@labels, %away)) to label %on [label %away]
on:
  ret void
away:
  ret void
}
;--- imports.ll
!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!kept = !{!2}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C99, file: !DIFile(filename: "a.c", directory: ""), imports: !{!3, !4})
!2 = distinct !DISubprogram(name: "f", unit: !1, spFlags: DISPFlagDefinition)
!3 = !DIImportedEntity(tag: DW_TAG_imported_module, name: "global", scope: !1)
!4 = !DIImportedEntity(tag: DW_TAG_imported_module, name: "local", scope: !DILexicalBlock(scope: !2))
