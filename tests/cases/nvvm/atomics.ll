; Orderings become membar calls, the scope of the system becomes inline PTX, and a byte is exchanged inside its word.
; RUN: bitlathe opt %s --to=nvvm -S
target triple = "nvptx64-nvidia-cuda"
@tile = internal addrspace(3) global float poison

define ptx_kernel void @orderings(ptr %p, i32 %n) {
  %acquired = load atomic i32, ptr %p syncscope("block") acquire, align 4
  store atomic i32 %n, ptr %p syncscope("device") seq_cst, align 4
  %relaxed = atomicrmw add ptr %p, i32 %n syncscope("device") monotonic
  %on_failure = cmpxchg ptr %p, i32 0, i32 %n syncscope("device") release acquire
  fence syncscope("cluster") acquire
  ret void
}

define void @forms(ptr %p, i64 %n) {
  %system = atomicrmw sub ptr %p, i64 %n monotonic
  %shared = atomicrmw fadd ptr addrspacecast (ptr addrspace(3) @tile to ptr), float 1.0 monotonic
  %byte = cmpxchg ptr %p, i8 1, i8 2 syncscope("block") monotonic monotonic
  ret void
}
