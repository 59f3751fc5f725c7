; The intrinsics and launch bounds of GPUs get their older spellings. What has none is refused, and leaves no file.
; RUN: bitlathe opt %s --to=llvm-14 -S
; RUN: bitlathe opt amdgpu.ll --to=llvm-14 -S
; RUN: not bitlathe opt cluster.ll --to=llvm-14 -o out.bc
; RUN: not bitlathe opt unknown.ll --to=llvm-14 -o out.bc
; RUN: not bitlathe opt scalable.ll --to=llvm-8 -o out.bc
; RUN: not bitlathe opt byref.ll --to=llvm-11 -o out.bc
; RUN: not bitlathe opt convention.ll --to=llvm-18 -o out.bc
; RUN: absent out.bc
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @kernel(i32 %barrier, i1 %vote, float %x) "nvvm.maxntid"="64,2" {
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 %barrier)
  %all = call i1 @llvm.nvvm.barrier.cta.red.and.aligned.all(i32 0, i1 %vote)
  %size = call float @llvm.nvvm.fabs.ftz.f32(float %x)
  ret void
}

declare void @llvm.nvvm.barrier.cta.sync.aligned.all(i32)
declare i1 @llvm.nvvm.barrier.cta.red.and.aligned.all(i32, i1)
declare float @llvm.nvvm.fabs.ftz.f32(float)

;--- amdgpu.ll
target triple = "amdgcn-amd-amdhsa"

define i32 @first_lane(i32 %x) {
  fence syncscope("cluster") acquire
  %first = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %x)
  ret i32 %first
}

declare i32 @llvm.amdgcn.readfirstlane.i32(i32)

;--- cluster.ll
define i32 @which_cluster() {
  %id = call i32 @llvm.nvvm.read.ptx.sreg.clusterid.x()
  ret i32 %id
}

declare i32 @llvm.nvvm.read.ptx.sreg.clusterid.x()

;--- unknown.ll
define void @misspelt() {
  call void @llvm.x86.sse2.paws()
  ret void
}

declare void @llvm.x86.sse2.paws()

;--- scalable.ll
declare void @lanes(<vscale x 4 x i32>)

;--- byref.ll
declare void @by_reference(ptr byref(i32))

;--- convention.ll
declare preserve_nonecc void @clobbers()
