; No code calls the function that computes a hull shader's patch constants. Only the shader's properties name it.
; RUN: bitlathe link %s --keep-kernels -S
target triple = "dxil-ms-dx"

define void @hull() { ret void }
define void @patch_constants() { ret void }
define void @dead() { ret void }

!dx.entryPoints = !{!0}
!0 = !{ptr @hull, !"hull", null, null, !1}
!1 = !{i32 3, !2}
!2 = !{ptr @patch_constants, i32 3, i32 3, i32 2, i32 3, i32 3, float 6.400000e+01}
