; The module flag answers __CUDA_FTZ unless the list does. An optnone function loses only what the answer rules out.
; RUN: bitlathe opt %s --passes=nvvm-reflect -S
; RUN: bitlathe opt %s "--passes=nvvm-reflect<__CUDA_FTZ=0>" -S
@key = private constant [11 x i8] c"__CUDA_FTZ\00"
declare i32 @__nvvm_reflect(ptr)

define i32 @flushes(i32 %x) noinline optnone {
  %answer = call i32 @__nvvm_reflect(ptr @key)
  %on = icmp ne i32 %answer, 0
  br i1 %on, label %flush, label %keep
flush:
  %three = add i32 1, 2
  ret i32 %three
keep:
  %zero = and i32 %x, 0
  ret i32 %zero
}

!llvm.module.flags = !{!0}
!0 = !{i32 4, !"nvvm-reflect-ftz", i32 1}
