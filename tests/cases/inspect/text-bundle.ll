; `--arch` chooses an image of a bundle, in an input and in a library, and the refusal without it lists the choices.
; RUN: not bitlathe kernels bundle.ll
; RUN: bitlathe kernels bundle.ll --arch=gfx90a
; RUN: bitlathe link %s --lib bundle.ll --arch=gfx1100 -S -o -
target triple = "amdgcn-amd-amdhsa"
@wave_size = external addrspace(1) constant i32
@user = addrspace(1) global ptr addrspace(1) @wave_size
;--- bundle.ll
; __CLANG_OFFLOAD_BUNDLE____START__ hip-amdgcn-amd-amdhsa--gfx90a
target triple = "amdgcn-amd-amdhsa"
@wave_size = addrspace(1) constant i32 64
define amdgpu_kernel void @old() { ret void }
; __CLANG_OFFLOAD_BUNDLE____END__ hip-amdgcn-amd-amdhsa--gfx90a

; __CLANG_OFFLOAD_BUNDLE____START__ hip-amdgcn-amd-amdhsa--gfx1100
target triple = "amdgcn-amd-amdhsa"
@wave_size = addrspace(1) constant i32 32
; __CLANG_OFFLOAD_BUNDLE____END__ hip-amdgcn-amd-amdhsa--gfx1100
