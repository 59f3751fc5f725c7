; Halves and odd integers are passed as whole integers, functions that libNVVM lacks get stand-ins, and nothing unwinds.
; RUN: bitlathe opt %s --to=nvvm -S
target triple = "nvptx64-nvidia-cuda"
@table = addrspace(1) global ptr @twice

define fastcc half @twice(half %a, i24 signext %n) uwtable nounwind {
  %sum = fadd half %a, %a
  ret half %sum
}

define float @user(half %a, i24 %n, float %x) personality ptr null {
  %b = invoke fastcc half @twice(half %a, i24 signext %n) to label %next unwind label %pad
next:
  %floor = call half @llvm.floor(half %b)
  %apart = fmul float %x, %x
  %fused = fmul contract float %apart, %x
  %negated = fneg float %fused
  %rest = frem float %negated, %x
  %tan = call afn float @llvm.tan(float %rest)
  %pair = call { float, i1 } @llvm.nvvm.shfl.sync.down.f32p(i32 -1, float %tan, i32 1, i32 31)
  %r = extractvalue { float, i1 } %pair, 0
  ret float %r
pad:
  %caught = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %caught
}
