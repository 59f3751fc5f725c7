; A decoration belongs to one value: each used link of a chain gets its own conversion, even when it comes earlier in
; the layout than its source. A call that is no conversion runs once, where it is.
; RUN: bitlathe opt %s --passes=ocl-to-spirv -S
declare i32 @_ZN2cl7__spirv13OpConvertFToSEfi(float noundef, i32 noundef) nounwind
declare i32 @_ZN2cl7__spirv13OpConvertFToUILNS_13rounding_modeE3ELNS_8saturateE1EiJfEEET1_DpT2_(float)
declare i32 @_ZN2cl7__spirv10OpDecorateEiii(i32, i32, i32)
declare i32 @_ZNK2cl7__spirv4IAddEii(i32, i32)
declare void @use(...)

define void @f(float %x) {
  br label %first
second:
  %both = call i32 @_ZN2cl7__spirv10OpDecorateEiii(i32 %up, i32 28, i32 0)
  call void (...) @use(i32 %up, i32 %down, i32 %both, i32 %template, i32 %saturated)
  ret void
first:
  %plain = call i32 @_ZN2cl7__spirv13OpConvertFToSEfi(float noundef %x, i32 noundef 0)
  %up = call i32 @_ZN2cl7__spirv10OpDecorateEiii(i32 %plain, i32 39, i32 2)
  %down = call i32 @_ZN2cl7__spirv10OpDecorateEiii(i32 %plain, i32 39, i32 3)
  %template = call i32 @_ZN2cl7__spirv13OpConvertFToUILNS_13rounding_modeE3ELNS_8saturateE1EiJfEEET1_DpT2_(float %x)
  %sum = call i32 @_ZNK2cl7__spirv4IAddEii(i32 %up, i32 1)
  %saturated = call i32 @_ZN2cl7__spirv10OpDecorateEiii(i32 %sum, i32 28, i32 0)
  br label %second
}

!spirv.Source = !{!0}
!0 = !{i32 4, i32 201000}
