; LLVM: 22
; Before Blackwell, libNVVM silently leaves out each half that is passed or returned. All must reach their parameters.
; RUN: llvm-as %s -o in.bc && bitlathe opt in.bc --to=nvvm -o out.bc
; RUN: nvvm-compile --cuda=12 out.bc | FileCheck %s && nvvm-compile --cuda=13 --arch=100 out.bc > new.ptx
; CHECK-LABEL: .entry caller
; CHECK: st.param.{{.*}}[param0+0]
; CHECK: st.param.{{.*}}[param1+0]
; CHECK: st.param.{{.*}}[param2+0]
; CHECK: st.param.{{.*}}[param2+8]
; CHECK: add.f16
; CHECK: st.param.{{.*}}[func_retval0+0]
target triple = "nvptx64-nvidia-cuda"
%Mixed = type { half, i32, half }

define { half, half } @callee(half %a, <2 x half> %b, ptr byval(%Mixed) align 4 %c, i24 signext %d) noinline {
  %at = getelementptr %Mixed, ptr %c, i32 0, i32 2
  %last = load half, ptr %at
  %lane = extractelement <2 x half> %b, i24 %d
  %sum = fadd half %a, %lane
  %one = insertvalue { half, half } poison, half %sum, 0
  %both = insertvalue { half, half } %one, half %last, 1
  ret { half, half } %both
}

define ptx_kernel void @caller(half %a, <2 x half> %b, ptr %p, i32 %n) {
  %narrow = trunc i32 %n to i24
  %both = call { half, half } @callee(half %a, <2 x half> %b, ptr byval(%Mixed) align 4 %p, i24 signext %narrow)
  store { half, half } %both, ptr %p
  ret void
}
