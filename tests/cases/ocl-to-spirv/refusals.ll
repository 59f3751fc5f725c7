; Each refusal names the callee as the input spells it.
; RUN: not bitlathe opt two-modes.ll --passes=ocl-to-spirv -S
; RUN: not bitlathe opt second-user.ll --passes=ocl-to-spirv -S
; RUN: not bitlathe opt circle.ll --passes=ocl-to-spirv -S
; RUN: not bitlathe opt no-argument.ll --passes=ocl-to-spirv -S
; RUN: not bitlathe opt result.ll --passes=ocl-to-spirv -S
; RUN: not bitlathe opt argument.ll --passes=ocl-to-spirv -S
; RUN: not bitlathe opt ext-inst.ll --passes=ocl-to-spirv -S
; RUN: not bitlathe opt scope.ll --passes=ocl-to-spirv -S
;--- two-modes.ll
declare i32 @_ZN2cl7__spirv10OpDecorateEiii(i32, i32, i32)
declare i32 @_ZN2cl7__spirv13OpConvertFToSEf(float)
define void @f() {
  %a = call i32 @_ZN2cl7__spirv13OpConvertFToSEf(float 1.0)
  %b = call i32 @_ZN2cl7__spirv10OpDecorateEiii(i32 %a, i32 39, i32 0)
  %c = call i32 @_ZN2cl7__spirv10OpDecorateEiii(i32 %b, i32 39, i32 1)
  ret void
}
!spirv.Source = !{!0}
!0 = !{i32 4, i32 201000}
;--- second-user.ll
declare i32 @_ZN2cl7__spirv10OpDecorateEiii(i32, i32, i32)
declare i32 @_ZN2cl7__spirv5OpNotEi(i32)
define void @f() {
  %a = call i32 @_ZN2cl7__spirv5OpNotEi(i32 1)
  %b = call i32 @_ZN2cl7__spirv10OpDecorateEiii(i32 %a, i32 28, i32 0)
  %c = add i32 %a, %b
  ret void
}
!spirv.Source = !{!0}
!0 = !{i32 4, i32 201000}
;--- circle.ll
declare i32 @_ZN2cl7__spirv10OpDecorateEiii(i32, i32, i32)
define void @f() {
  ret void
unreached:
  %a = call i32 @_ZN2cl7__spirv10OpDecorateEiii(i32 %b, i32 28, i32 0)
  %b = call i32 @_ZN2cl7__spirv10OpDecorateEiii(i32 %a, i32 28, i32 0)
  ret void
}
!spirv.Source = !{!0}
!0 = !{i32 4, i32 201000}
;--- no-argument.ll
declare i32 @_ZN2cl7__spirv13OpConvertFToSEv()
define void @f() {
  call i32 @_ZN2cl7__spirv13OpConvertFToSEv()
  ret void
}
!spirv.Source = !{!0}
!0 = !{i32 4, i32 201000}
;--- result.ll
declare i128 @_ZN2cl7__spirv13OpConvertFToSEf(float)
define void @f() {
  call i128 @_ZN2cl7__spirv13OpConvertFToSEf(float 1.0)
  ret void
}
!spirv.Source = !{!0}
!0 = !{i32 4, i32 201000}
;--- argument.ll
declare void @_ZN2cl7__spirv5OpNotEi(i7)
define void @f() {
  call void @_ZN2cl7__spirv5OpNotEi(i7 1)
  ret void
}
!spirv.Source = !{!0}
!0 = !{i32 4, i32 201000}
;--- ext-inst.ll
declare void @_ZN2cl7__spirv9OpExtInstEv()
define void @f() {
  call void @_ZN2cl7__spirv9OpExtInstEv()
  ret void
}
!spirv.Source = !{!0}
!0 = !{i32 4, i32 201000}
;--- scope.ll
declare void @_Z17sub_group_barrierjj(i32, i32)
define void @f() {
  call void @_Z17sub_group_barrierjj(i32 1, i32 5)
  ret void
}
!spirv.Source = !{!0}
!0 = !{i32 4, i32 201000}
