; Old intrinsics become their new forms, whether the module is raised whole or as a library. In the library, the new
; name of @llvm.nvvm.brev32 is already declared, but is not decoded until @later is needed.
; RUN: bitlathe as --llvm=16 %s -o old.bc
; RUN: bitlathe opt old.bc --llvm=23 -S
; RUN: bitlathe link new.ll --lib old.bc -S

declare i32 @llvm.nvvm.brev32(i32)
declare i32 @llvm.bitreverse.i32(i32)
declare i16 @llvm.nvvm.fmax.bf16(i16, i16)
declare i32 @llvm.nvvm.barrier0.and(i32) convergent
declare i32 @llvm.amdgcn.atomic.inc.i32.p1(ptr addrspace(1), i32, i32, i32, i1)
declare <4 x i32> @llvm.x86.avx512.vpdpbusd.128(<4 x i32>, <4 x i32>, <4 x i32>)
declare <4 x i32> @llvm.masked.gather.v4i32.v4p0(<4 x ptr>, i32, <4 x i1>, <4 x i32>)
declare i1 @llvm.coro.end(ptr, i1)

define i32 @first(i32 %x, i16 %a, i16 %b) {
  %reversed = call i32 @llvm.nvvm.brev32(i32 %x)
  %larger = call i16 @llvm.nvvm.fmax.bf16(i16 %a, i16 %b)
  %all = call i32 @llvm.nvvm.barrier0.and(i32 %reversed)
  %result = call i32 @later(i32 %all, i16 %larger)
  ret i32 %result
}

define i32 @later(i32 %x, i16 %unused) {
  %reversed = call i32 @llvm.bitreverse.i32(i32 %x)
  ret i32 %reversed
}

define i1 @others(ptr addrspace(1) %counter, <4 x ptr> %from, <4 x i1> %mask, <4 x i32> %factor) {
  %old = call i32 @llvm.amdgcn.atomic.inc.i32.p1(ptr addrspace(1) %counter, i32 9, i32 4, i32 0, i1 true)
  %got = call <4 x i32> @llvm.masked.gather.v4i32.v4p0(<4 x ptr> %from, i32 0, <4 x i1> %mask, <4 x i32> poison)
  %dot = call <4 x i32> @llvm.x86.avx512.vpdpbusd.128(<4 x i32> %got, <4 x i32> %factor, <4 x i32> %got)
  %resumed = call i1 @llvm.coro.end(ptr null, i1 false)
  ret i1 %resumed
}

;--- new.ll
declare i32 @first(i32, i16, i16)
declare bfloat @llvm.nvvm.fmax.bf16(bfloat, bfloat)

define bfloat @main(bfloat %a) {
  call i32 @first(i32 1, i16 2, i16 3)
  %larger = call bfloat @llvm.nvvm.fmax.bf16(bfloat %a, bfloat %a)
  ret bfloat %larger
}
