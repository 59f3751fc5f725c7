; Builtins that the target supplies are undefined only for other outputs. A refusal names its place and leaves no file.
; RUN: bitlathe link %s --no-undefined --to=spirv -o out.spv
; RUN: not bitlathe link %s --no-undefined -o never
; RUN: not bitlathe link %s lacking.ll --no-undefined --to=spirv -o never
; RUN: not bitlathe link %s pipes.ll --to=spirv -o never
; RUN: not bitlathe opt %s --to=spirv -S -o never
; RUN: absent never
target triple = "spir64"

@__spirv_BuiltInWorkgroupId = external addrspace(1) constant <3 x i64>
declare spir_func i64 @_Z13get_global_idj(i32)
declare spir_func float @_Z4sqrtf(float)

define spir_kernel void @roots(ptr addrspace(1) %out, float %x) {
  %item = call spir_func i64 @_Z13get_global_idj(i32 0)
  %group = load i64, ptr addrspace(1) @__spirv_BuiltInWorkgroupId
  %at = getelementptr [64 x float], ptr addrspace(1) %out, i64 %group, i64 %item
  %root = call spir_func float @_Z4sqrtf(float %x)
  store float %root, ptr addrspace(1) %at
  ret void
}
;--- lacking.ll
target triple = "spir64"
declare spir_func float @sqrt(float)

define spir_kernel void @lacking() {
  call spir_func float @sqrt(float 2.0)
  ret void
}
;--- pipes.ll
target triple = "spir64"
declare spir_func i32 @__get_pipe_num_packets_ro(ptr addrspace(1), i32, i32)

define spir_kernel void @drain(ptr addrspace(1) %pipe) {
  call spir_func i32 @__get_pipe_num_packets_ro(ptr addrspace(1) %pipe, i32 4, i32 4)
  ret void
}
