; What would lose or garble a result is refused or warned about.
; RUN: not bitlathe opt %s --report=./out.bc -o out.bc
; RUN: absent out.bc
; RUN: bitlathe kernels %s --json
; RUN: bitlathe opt %s --passes=merge-globals,merge-globals --report=- --disable-output
; RUN: bitlathe link %s --why=counter --define=limit=-0x10 --report=- --disable-output
; RUN: usage bitlathe link %s --define=limit=0x-10
; RUN: not bitlathe opt reflect.ll '--passes=nvvm-reflect<A=4294967297>' -o out.bc
; RUN: bitlathe link corpus/kernel-14.bc --lib plain.ll -o out.bc
; RUN: bitlathe link corpus/kernel-14.bc --lib plain.ll --llvm=22 -o out.bc
; RUN: bitlathe link plain.ll corpus/containers/summary.bc --only-needed -o out.bc
; RUN: bitlathe as summary.ll -o out.bc
; RUN: not bitlathe dis out.bc out.bc -o out.ll
; RUN: bitlathe opt plain.ll -o out.spv
@counter = internal global i32 0
@limit = external addrspace(2) constant i32
define spir_kernel void @"k\FF"() {
  %limit = load i32, ptr addrspace(2) @limit
  store i32 %limit, ptr @counter
  ret void
}
define spir_kernel void @"k\5CFF"() {
  ret void
}
;--- reflect.ll
@key = private constant [2 x i8] c"A\00"
declare i32 @__nvvm_reflect(ptr)
define i32 @ask() {
  %answer = call i32 @__nvvm_reflect(ptr @key)
  ret i32 %answer
}
;--- plain.ll
define void @plain() { ret void }
;--- summary.ll
^0 = module: (path: "a.o", hash: (0, 0, 0, 0, 0))
