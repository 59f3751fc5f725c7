; LLVM: 22
; For Blackwell, libNVVM fails on a checked product in an optnone function, even on one that is spelled out.
; RUN: llvm-as %s -o in.bc && bitlathe opt in.bc --to=nvvm -o out.bc
; RUN: for gpu in "12 75" "13 100"; do set -- $gpu; nvvm-compile --cuda=$1 --arch=$2 out.bc > out.ptx && grep '.entry checked' out.ptx; done
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @checked(ptr %out, i32 %a, i64 %b, half %c) noinline optnone {
  %narrow = call { i32, i1 } @llvm.umul.with.overflow.i32(i32 %a, i32 %a)
  store volatile { i32, i1 } %narrow, ptr %out
  %wide = call { i64, i1 } @llvm.smul.with.overflow.i64(i64 %b, i64 %b)
  store volatile { i64, i1 } %wide, ptr %out
  %old = atomicrmw xchg ptr %out, half %c monotonic
  ret void
}
