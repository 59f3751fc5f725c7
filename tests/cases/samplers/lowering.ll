; The bits are as wide as a pointer in the result's own address space. A value that is not constant is cast by
; instructions, and the declaration stays while something else uses it.
; RUN: bitlathe opt %s --passes=lower-samplers -S
; RUN: not bitlathe opt target-type.ll --passes=lower-samplers -S
; RUN: not bitlathe opt two-arguments.ll --passes=lower-samplers -S
target datalayout = "p:64:64-p2:16:16"
@other_use = constant ptr @__translate_sampler_initializer
declare ptr @__translate_sampler_initializer(i32)
declare void @use(...)

define void @f(i32 %mode) {
  %wide = call ptr @__translate_sampler_initializer(i32 -1)
  %narrow = call ptr addrspace(2) @__translate_sampler_initializer(i32 65554)
  %null = call ptr @__translate_sampler_initializer(i32 0)
  %integer = call i64 @__translate_sampler_initializer(i32 18)
  %late = call ptr @__translate_sampler_initializer(i32 %mode)
  call void (...) @use(ptr %wide, ptr addrspace(2) %narrow, ptr %null, i64 %integer, ptr %late)
  ret void
}
;--- target-type.ll
declare target("spirv.Sampler") @__translate_sampler_initializer(i32)
define void @f() {
  %s = call target("spirv.Sampler") @__translate_sampler_initializer(i32 39)
  ret void
}
;--- two-arguments.ll
declare ptr @__translate_sampler_initializer(i32, i32)
define void @f() {
  %s = call ptr @__translate_sampler_initializer(i32 1, i32 2)
  ret void
}
