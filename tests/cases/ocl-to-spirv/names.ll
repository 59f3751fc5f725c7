; Postfixes and mangling, on opaque and typed pointers. A function of the new name and type is reused, and a name that
; is otherwise taken gets a suffix. What is not in the grammar is left alone.
; RUN: bitlathe opt %s --passes=ocl-to-spirv -S
; RUN: bitlathe opt typed.ll --passes=ocl-to-spirv -S
@_Z13__spirv_IsInff = global i8 0
declare fastcc i1 @_Z13__spirv_IsNanf(float)
declare i1 @_ZN2cl7__spirv7OpIsNanEf(float)
declare i1 @_ZN2cl7__spirv7OpIsInfEf(float)
declare void @_ZN2cl7__spirv9OpTypeIntEv()
declare <4 x i8> @_ZN2cl7__spirv9OpBitcastEi(i32)
declare ptr @_ZN2cl7__spirv9OpBitcastEl(i64)
declare ptr addrspace(3) @_ZN2cl7__spirv26OpGenericCastToPtrExplicitEPvii(ptr addrspace(4), i32, i32)
declare void @_ZN2cl7__spirv13OpAtomicStoreEPfiif(ptr addrspace(12), i32, i32, float)
declare void @_ZN2cl7__spirv12OpImageWriteE1i(target("spirv.Image", i32, 1, 0), target("spirv.Event"))
declare ptr @_ZN2cl7__spirv16OpGroupAsyncCopyEiPU3AS3Dv4_fPU3AS1KS1_mm9ocl_event(i32, ptr addrspace(3), ptr addrspace(1), i64, i64, ptr)

define void @f(float %x, target("spirv.Image", i32, 1, 0) %image, target("spirv.Event") %event) {
  call i1 @_ZN2cl7__spirv7OpIsNanEf(float %x)
  call i1 @_ZN2cl7__spirv7OpIsInfEf(float %x)
  call void @_ZN2cl7__spirv9OpTypeIntEv()
  call <4 x i8> @_ZN2cl7__spirv9OpBitcastEi(i32 1)
  call ptr @_ZN2cl7__spirv9OpBitcastEl(i64 1)
  call ptr addrspace(3) @_ZN2cl7__spirv26OpGenericCastToPtrExplicitEPvii(ptr addrspace(4) null, i32 4, i32 0)
  call void @_ZN2cl7__spirv13OpAtomicStoreEPfiif(ptr addrspace(12) null, i32 1, i32 0, float %x)
  call void @_ZN2cl7__spirv12OpImageWriteE1i(target("spirv.Image", i32, 1, 0) %image, target("spirv.Event") %event)
  call ptr @_ZN2cl7__spirv16OpGroupAsyncCopyEiPU3AS3Dv4_fPU3AS1KS1_mm9ocl_event(i32 2, ptr addrspace(3) null, ptr addrspace(1) null, i64 8, i64 1, ptr null)
  ret void
}

!opencl.ocl.version = !{!0}
!0 = !{i32 2, i32 2}
;--- typed.ll
%opencl.pipe_ro_t = type opaque
%opencl.clk_event_t = type opaque
%spirv.Image._void_1 = type opaque
%struct.range = type { i32 }
declare void @_ZN2cl7__spirv10OpReadPipeEz(...)

define void @f() {
  call void (...) @_ZN2cl7__spirv10OpReadPipeEz(%opencl.pipe_ro_t addrspace(1)* null, %opencl.clk_event_t** null, %spirv.Image._void_1 addrspace(1)* null, %struct.range* null, [2 x %struct.range] undef)
  call void (...) @_ZN2cl7__spirv10OpReadPipeEz()
  ret void
}

!spirv.Source = !{!0}
!0 = !{i32 4, i32 201000}
