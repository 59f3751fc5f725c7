; LLVM: 22
; An atomic operation of the system keeps its scope on every GPU that has scopes, and the same file serves those without.
; RUN: llvm-as %s -o in.bc && bitlathe opt in.bc --to=nvvm -o out.bc
; RUN: for gpu in "12 75" "13 100"; do set -- $gpu; nvvm-compile --cuda=$1 --arch=$2 out.bc | FileCheck %s; done
; RUN: nvvm-compile --cuda=12 --arch=52 out.bc > old.ptx && grep -q atom.global.max.u32 old.ptx && not grep -q atom.sys old.ptx
; CHECK-LABEL: .entry scopes
; CHECK: atom.sys.global.max.u32
; CHECK: membar.gl
; CHECK: atom{{(.relaxed.gpu)?}}.global.add.u64
; CHECK-NOT: membar
; CHECK: atom.shared.add.f32
; CHECK: membar.cta
; CHECK: atom.global.add.f64
; CHECK: atom.global.dec.u32
; CHECK: ld.volatile.global
; CHECK: membar.sys
; CHECK-LABEL: .entry loops
; CHECK-COUNT-4: atom.sys{{(.global)?}}.cas.b{{32|64}}
target triple = "nvptx64-nvidia-cuda"
@tile = internal addrspace(3) global [4 x float] poison

define ptx_kernel void @scopes(ptr addrspace(1) %p, i32 %n) {
  %a = atomicrmw umax ptr addrspace(1) %p, i32 %n monotonic
  %b = atomicrmw add ptr addrspace(1) %p, i64 3 syncscope("device") release
  %slot = getelementptr float, ptr addrspacecast (ptr addrspace(3) @tile to ptr), i32 %n
  %c = atomicrmw fadd ptr %slot, float 1.0 monotonic
  fence syncscope("block") acq_rel
  %d = atomicrmw fadd ptr addrspace(1) %p, double 1.0 syncscope("device") monotonic
  %e = atomicrmw udec_wrap ptr addrspace(1) %p, i32 9 syncscope("block") monotonic
  %f = load atomic float, ptr addrspace(1) %p acquire, align 4
  ret void
}

define ptx_kernel void @loops(ptr %p, ptr %q) {
  %a = atomicrmw or ptr %p, i8 1 monotonic
  %b = atomicrmw fadd ptr %p, half 1.0 monotonic
  %c = atomicrmw nand ptr %p, i32 1 monotonic
  %d = cmpxchg weak ptr %q, ptr null, ptr %p monotonic monotonic
  ret void
}
