; LLVM: 22
; The __spirv_ functions and variables, from ocl-to-spirv or as SYCL declares them, run as the same kernel in OpenCL C.
; RUN: split-file %s %t && cd %t
; RUN: bitlathe opt kernel.ll --passes=ocl-to-spirv --to=spirv -o out.spv
; RUN: /opt/opencl/tools/bin/spirv-val out.spv && run-spirv same.cl out.spv

;--- same.cl
kernel void tally(global const float *in, global int *out)
{
    size_t i = get_global_id(0);
    int rounded = convert_int_sat_rtp(fabs(in[i]));
    barrier(CLK_GLOBAL_MEM_FENCE);
    atomic_add(out, rounded);
    out[i + 1] = max(rounded, 2) + get_local_size(0) + get_group_id(0) + isnan(sqrt(in[i]));
}
;--- kernel.ll
target triple = "spir64"
@__spirv_BuiltInGlobalInvocationId = external addrspace(1) constant <3 x i64>
@__spirv_BuiltInWorkgroupSize = external addrspace(1) constant <3 x i64>
declare spir_func i64 @_Z21__spirv_WorkgroupId_xv()
declare spir_func float @_Z16__spirv_ocl_fabsf(float)
declare spir_func float @_Z16__spirv_ocl_sqrtf(float)
declare spir_func i32 @_Z17__spirv_ocl_s_maxii(i32, i32)
declare spir_func void @_Z22__spirv_ControlBarrierN5__spv5Scope4FlagES1_j(i32, i32, i32)
declare spir_func i1 @_ZN2cl7__spirv7OpIsNanEf(float)
declare spir_func i32 @_ZN2cl7__spirv13OpConvertFToSILNS_13rounding_modeE2ELNS_8saturateE1EEEif(float)
declare spir_func i32 @_ZN2cl7__spirv12OpAtomicIAddEPU3AS1iiii(ptr addrspace(1), i32, i32, i32)

define spir_kernel void @tally(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %ids = load <3 x i64>, ptr addrspace(4) addrspacecast (ptr addrspace(1) @__spirv_BuiltInGlobalInvocationId to ptr addrspace(4))
  %i = extractelement <3 x i64> %ids, i32 0
  %from = getelementptr float, ptr addrspace(1) %in, i64 %i
  %x = load float, ptr addrspace(1) %from
  %size = call spir_func float @_Z16__spirv_ocl_fabsf(float %x)
  %rounded = call spir_func i32 @_ZN2cl7__spirv13OpConvertFToSILNS_13rounding_modeE2ELNS_8saturateE1EEEif(float %size)
  call spir_func void @_Z22__spirv_ControlBarrierN5__spv5Scope4FlagES1_j(i32 2, i32 2, i32 528)
  call spir_func i32 @_ZN2cl7__spirv12OpAtomicIAddEPU3AS1iiii(ptr addrspace(1) %out, i32 1, i32 0, i32 %rounded)
  %larger = call spir_func i32 @_Z17__spirv_ocl_s_maxii(i32 %rounded, i32 2)
  %width = load i32, ptr addrspace(1) @__spirv_BuiltInWorkgroupSize
  %group = call spir_func i64 @_Z21__spirv_WorkgroupId_xv()
  %group32 = trunc i64 %group to i32
  %root = call spir_func float @_Z16__spirv_ocl_sqrtf(float %x)
  %isnan = call spir_func i1 @_ZN2cl7__spirv7OpIsNanEf(float %root)
  %isnan32 = zext i1 %isnan to i32
  %a = add i32 %larger, %width
  %b = add i32 %a, %group32
  %c = add i32 %b, %isnan32
  %next = add i64 %i, 1
  %to = getelementptr i32, ptr addrspace(1) %out, i64 %next
  store i32 %c, ptr addrspace(1) %to
  ret void
}
!spirv.Source = !{!0}
!0 = !{i32 4, i32 201000}
