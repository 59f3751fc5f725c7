; LLVM: 22
; A product is fused with a sum only if its flags allow that, and each function that libNVVM refuses has a stand-in.
; RUN: llvm-as %s -o in.bc && bitlathe opt in.bc --to=nvvm -o out.bc
; RUN: for gpu in "12 52" "13 100"; do set -- $gpu; nvvm-compile --cuda=$1 --arch=$2 out.bc | FileCheck %s; done
; CHECK-LABEL: apart(
; CHECK: mul.rn.f32
; CHECK-LABEL: fused(
; CHECK: fma.rn.f32
; CHECK-LABEL: ties_to_even(
; CHECK-COUNT-2: cvt.rni.f64.f64
; CHECK-LABEL: approximate(
; CHECK: sin.approx
target triple = "nvptx64-nvidia-cuda"

define float @apart(float %a, float %b) {
  %product = fmul float %a, %b
  %sum = fadd float %product, %b
  ret float %sum
}
define float @fused(float %a, float %b) {
  %product = fmul contract float %a, %b
  %sum = fadd contract float %product, %b
  ret float %sum
}
define <2 x double> @ties_to_even(<2 x double> %a) {
  %r = call <2 x double> @llvm.roundeven(<2 x double> %a)
  ret <2 x double> %r
}
define float @approximate(float %a) {
  %r = call afn float @llvm.sin(float %a)
  ret float %r
}
define <3 x float> @others(<3 x float> %a, <3 x float> %b, <3 x i32> %n, i32 %m) {
  %c = frem <3 x float> %a, %b
  %d = call <3 x float> @llvm.tan(<3 x float> %c)
  %e = call <3 x float> @llvm.ldexp(<3 x float> %d, <3 x i32> %n)
  %f = call <3 x float> @llvm.powi(<3 x float> %e, i32 %m)
  %g = call <3 x float> @llvm.round(<3 x float> %f)
  %h = call <3 x float> @llvm.minimum(<3 x float> %g, <3 x float> %a)
  %i = call <3 x float> @llvm.copysign(<3 x float> %h, <3 x float> %b)
  %both = call { <3 x float>, <3 x float> } @llvm.sincos(<3 x float> %i)
  %j = extractvalue { <3 x float>, <3 x float> } %both, 1
  %k = call <3 x float> @llvm.atan2(<3 x float> %j, <3 x float> %a)
  %l = call <3 x float> @llvm.exp10(<3 x float> %k)
  ret <3 x float> %l
}
