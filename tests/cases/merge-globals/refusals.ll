; A taken name, an init without a body, constructors in CPU mode, and a buffer too large for LLVM. With nothing to
; merge, a taken name does not matter.
; RUN: not bitlathe opt taken.ll --passes=merge-globals -S
; RUN: not bitlathe opt bodyless.ll --passes=merge-globals<cpu> -S
; RUN: not bitlathe opt constructor.ll --passes=merge-globals<cpu> -S
; RUN: not bitlathe opt huge.ll --passes=merge-globals -S
; RUN: bitlathe opt nothing.ll --passes=merge-globals<cpu> -S --report=report.json
; RUN: cat report.json
;--- taken.ll
@state = global i32 0
@__GPUBlock = constant i32 0
;--- bodyless.ll
@state = global i32 0
declare void @init()
;--- constructor.ll
@state = global i32 0
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @setup, ptr null }]
declare void @setup()
;--- huge.ll
@first = global [1000000000000000000 x i8] zeroinitializer
@second = global [1000000000000000000 x i8] zeroinitializer
;--- nothing.ll
@__GPUBlock = constant i32 0
