; Constant flags and scopes give constants, and others give instructions. OpenCL C is left alone.
; RUN: bitlathe opt %s --passes=ocl-to-spirv -S
; RUN: bitlathe opt opencl-c.ll --passes=ocl-to-spirv -S
declare void @_Z17sub_group_barrierj(i32 noundef) convergent
declare void @_Z17sub_group_barrierj12memory_scope(i32, i32)

define void @f(i32 %flags, i32 %scope) {
  call void @_Z17sub_group_barrierj(i32 noundef 13) convergent
  call void @_Z17sub_group_barrierj12memory_scope(i32 8, i32 3)
  call void @_Z17sub_group_barrierj12memory_scope(i32 %flags, i32 %scope)
  ret void
}

!spirv.Source = !{!0}
!0 = !{i32 4, i32 201000}
;--- opencl-c.ll
declare void @_Z17sub_group_barrierj(i32)

define void @f() {
  call void @_Z17sub_group_barrierj(i32 1)
  ret void
}

!spirv.Source = !{!0}
!opencl.ocl.version = !{!1}
!0 = !{i32 3, i32 201000}
!1 = !{i32 2, i32 1}
