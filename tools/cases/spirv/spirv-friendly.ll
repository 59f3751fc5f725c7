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

kernel void stage(global const float4 *in, global float4 *out, local float4 *tile)
{
    event_t copied = async_work_group_copy(tile, in, 64, 0);
    wait_group_events(1, &copied);
    out[get_global_id(0)] = tile[get_local_id(0)];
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

; The copy counts in elements, whose type only the old name tells. Clang makes the intrinsics for the target spirv64.
declare spir_func target("spirv.Event") @_ZN2cl7__spirv16OpGroupAsyncCopyEiPU3AS3Dv4_fPU3AS1KS1_mm9ocl_event(i32, ptr addrspace(3), ptr addrspace(1), i64, i64, target("spirv.Event"))
declare spir_func void @_ZN2cl7__spirv17OpGroupWaitEventsEiiP9ocl_event(i32, i32, ptr)
declare i64 @llvm.spv.thread.id.i64(i32)
declare i64 @llvm.spv.thread.id.in.group.i64(i32)

define spir_kernel void @stage(ptr addrspace(1) %in, ptr addrspace(1) %out, ptr addrspace(3) %tile) {
  %slot = alloca target("spirv.Event")
  %copied = call spir_func target("spirv.Event") @_ZN2cl7__spirv16OpGroupAsyncCopyEiPU3AS3Dv4_fPU3AS1KS1_mm9ocl_event(i32 2, ptr addrspace(3) %tile, ptr addrspace(1) %in, i64 64, i64 1, target("spirv.Event") zeroinitializer)
  store target("spirv.Event") %copied, ptr %slot
  call spir_func void @_ZN2cl7__spirv17OpGroupWaitEventsEiiP9ocl_event(i32 2, i32 1, ptr %slot)
  %lane = call i64 @llvm.spv.thread.id.in.group.i64(i32 0)
  %from = getelementptr <4 x float>, ptr addrspace(3) %tile, i64 %lane
  %value = load <4 x float>, ptr addrspace(3) %from
  %i = call i64 @llvm.spv.thread.id.i64(i32 0)
  %to = getelementptr <4 x float>, ptr addrspace(1) %out, i64 %i
  store <4 x float> %value, ptr addrspace(1) %to
  ret void
}

!spirv.Source = !{!0}
!0 = !{i32 4, i32 201000}
