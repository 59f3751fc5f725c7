; What an older back end would abort on or compile with another meaning: orderings and approximations for NVPTX, and
; roots and logarithms for AMDGPU.
; RUN: bitlathe as --llvm=23 %s -o nvptx.bc
; RUN: bitlathe opt nvptx.bc --to=llvm-19 -S
; RUN: bitlathe as --llvm=22 amdgpu.ll -o amdgpu.bc
; RUN: bitlathe opt amdgpu.bc --to=llvm-16 -S
; RUN: not bitlathe opt narrow.ll --to=llvm-14 -o out.bc
target triple = "nvptx64-nvidia-cuda"

define float @publish(ptr %flag, float %x) {
  %old = atomicrmw add ptr %flag, i32 1 release, align 4
  %seen = load atomic i32, ptr %flag syncscope("device") acquire, align 4
  fence syncscope("block") seq_cst
  %sine = call afn float @llvm.sin.f32(float %x)
  %same = call float @llvm.canonicalize.f32(float %sine)
  ret float %same
}

;--- amdgpu.ll
target triple = "amdgcn-amd-amdhsa"

define double @roots(double %x, float %y) {
  %exact = call double @llvm.sqrt.f64(double %x)
  %rough = call afn double @llvm.sqrt.f64(double %exact)
  %bare = call float @llvm.amdgcn.log.f32(float %y)
  %refined = call float @llvm.log2.f32(float %y)
  ret double %rough
}

declare float @llvm.amdgcn.log.f32(float)

;--- narrow.ll
target triple = "nvptx64-nvidia-cuda"

define void @count(ptr %byte) {
  %old = atomicrmw add ptr %byte, i8 1 monotonic, align 1
  ret void
}
