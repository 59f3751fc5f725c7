; A result is verified unless that is turned off. Invalid debug info fails `verify`, and is stripped elsewhere.
; RUN: not bitlathe as %s -o out.bc
; RUN: absent out.bc
; RUN: bitlathe as %s --disable-verify -o out.bc
; RUN: not bitlathe verify out.bc
; RUN: not bitlathe opt out.bc --disable-verify --passes=verify --disable-output
; RUN: not bitlathe verify debug.ll
; RUN: bitlathe opt debug.ll -S
define i32 @f() {
  %a = add i32 %b, 1
  %b = add i32 1, 1
  ret i32 %a
}
;--- debug.ll
define void @f() !dbg !1 {
  ret void
}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DISubprogram(name: "f", spFlags: DISPFlagDefinition)
