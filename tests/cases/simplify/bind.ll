; Bound arguments decide branches, and the signature stays. Each refusal names its cause and writes nothing.
; RUN: bitlathe opt %s --bind=fill:1=-3 --bind=fill:scale=0.5 --simplify -S
; RUN: not bitlathe opt %s --bind=fil:1=0 -o never.bc
; RUN: not bitlathe opt %s --bind=fill:3=0 -o never.bc
; RUN: not bitlathe opt %s --bind=fill:out=0 -o never.bc
; RUN: not bitlathe opt %s --bind=fill:mode=300 -o never.bc
; RUN: not bitlathe opt %s --bind=fill:scale=1e39 -o never.bc
; RUN: not bitlathe opt %s --bind=fill:mode=1 --bind=fill:1=2 -o never.bc
; RUN: not bitlathe opt %s --bind=inner:0=1 -o never.bc
; RUN: usage bitlathe opt %s --bind=fill=1 -o never.bc
; RUN: absent never.bc
@llvm.used = appending global [1 x ptr] [ptr @fill], section "llvm.metadata"

define ptx_kernel void @fill(ptr %out, i8 %mode, float %scale) {
  %negative = icmp slt i8 %mode, 0
  br i1 %negative, label %scaled, label %plain
scaled:
  %real = sitofp i8 %mode to float
  %product = fmul float %real, %scale
  store float %product, ptr %out
  ret void
plain:
  store float %scale, ptr %out
  ret void
}

define void @inner(i32 %size) noinline {
  ret void
}

define void @outer() {
  call void @inner(i32 2)
  ret void
}

!nvvm.annotations = !{!0}
!0 = !{ptr @inner, !"kernel", i32 1}
