; Every behaviour of a module flag. A conflict shows both values and their files.
; RUN: bitlathe link a.ll b.ll -S
; RUN: not bitlathe link b.ll a.ll value.ll -S
; RUN: not bitlathe link a.ll behavior.ll -S
; RUN: not bitlathe link a.ll requirement.ll -S

;--- a.ll
!llvm.module.flags = !{!0, !1, !2, !3, !4, !5, !6, !7}
!0 = !{i32 1, !"same", i32 4}
!1 = !{i32 2, !"loose", !"a"}
!2 = !{i32 1, !"forced", i32 1}
!3 = !{i32 5, !"joined", !{!"x"}}
!4 = !{i32 6, !"united", !{!"x"}}
!5 = !{i32 7, !"highest", i32 1}
!6 = !{i32 8, !"lowest", i32 5}
!7 = !{i32 8, !"one-sided", i32 5}
;--- b.ll
!llvm.module.flags = !{!1, !2, !3, !4, !5, !6}
!1 = !{i32 2, !"loose", !"b"}
!2 = !{i32 4, !"forced", i32 2}
!3 = !{i32 5, !"joined", !{!"x", !"y"}}
!4 = !{i32 6, !"united", !{!"x", !"y"}}
!5 = !{i32 7, !"highest", i32 2}
!6 = !{i32 8, !"lowest", i32 2}
;--- value.ll
!llvm.module.flags = !{!0}
!0 = !{i32 1, !"same", i32 2}
;--- behavior.ll
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"same", i32 4}
;--- requirement.ll
!llvm.module.flags = !{!0, !1}
!0 = !{i32 7, !"highest", i32 0}
!1 = !{i32 3, !"needs", !{!"highest", i32 0}}
