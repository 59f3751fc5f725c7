; Extracting one entry point removes the marks of the others, both of one that is deleted and of one that is only called.
; RUN: bitlathe kernels %s
; RUN: bitlathe extract %s --kernel=outer -S -o -
define void @spare() { ret void }
define void @inner() "entry_point" { ret void }
define void @outer() {
  call void @inner()
  ret void
}
!air.kernel = !{!0, !1}
!0 = !{ptr @spare}
!1 = !{ptr @outer}
