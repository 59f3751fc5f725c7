; What NVVM IR cannot express is refused by name, and no file is left.
; RUN: not bitlathe opt %s --to=nvvm -o out.bc
; RUN: not bitlathe opt pointers.ll --to=nvvm -o out.bc
; RUN: not bitlathe opt alignment.ll --to=nvvm -o out.bc
; RUN: not bitlathe opt wide.ll --to=nvvm -o out.bc
; RUN: not bitlathe opt local.ll --to=nvvm -o out.bc
; RUN: not bitlathe opt quad.ll --to=nvvm -o out.bc
; RUN: not bitlathe opt stack.ll --to=nvvm -o out.bc
; RUN: not bitlathe opt newer.ll --to=nvvm -o out.bc
; RUN: not bitlathe opt shared.ll --to=nvvm -o out.bc
; RUN: not bitlathe opt thread.ll --to=nvvm -o out.bc
; RUN: not bitlathe opt constructor.ll --to=nvvm -o out.bc
; RUN: not bitlathe opt nested.ll --to=nvvm -o out.bc
; RUN: absent out.bc
target triple = "x86_64-pc-linux-gnu"
;--- pointers.ll
target triple = "nvptx64-nvidia-cuda"
target datalayout = "e-p3:32:32-i64:64"
;--- alignment.ll
target triple = "nvptx64-nvidia-cuda"
target datalayout = "e-i64:32"
@pair = addrspace(1) global { i32, i64 } zeroinitializer
;--- wide.ll
target triple = "nvptx64-nvidia-cuda"
define void @wide(ptr %p) {
  %old = atomicrmw xchg ptr %p, i128 1 monotonic
  ret void
}
;--- local.ll
target triple = "nvptx64-nvidia-cuda"
define void @on_stack(ptr addrspace(5) %p) {
  %old = atomicrmw add ptr addrspace(5) %p, i32 1 monotonic
  ret void
}
;--- quad.ll
target triple = "nvptx64-nvidia-cuda"
define fp128 @quad(fp128 %a) {
  ret fp128 %a
}
;--- stack.ll
target triple = "nvptx64-nvidia-cuda"
define ptr @saves() {
  %top = call ptr @llvm.stacksave()
  ret ptr %top
}
;--- newer.ll
target triple = "nvptx64-nvidia-cuda"
declare void @llvm.nvvm.wgmma.fence.sync.aligned()
define void @newer() {
  call void @llvm.nvvm.wgmma.fence.sync.aligned()
  ret void
}
;--- shared.ll
target triple = "nvptx64-nvidia-cuda"
@tile = addrspace(3) global i32 7
;--- thread.ll
target triple = "nvptx64-nvidia-cuda"
@mine = thread_local addrspace(1) global i32 7
;--- constructor.ll
target triple = "nvptx64-nvidia-cuda"
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @start, ptr null }]
declare void @start()
;--- nested.ll
target triple = "nvptx64-nvidia-cuda"
%inner = type {{{{{{{{{{{{{{{{{{{{{{{{{{{{{{{{{{{{{{{{half}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}
%outer = type {{{{{{{{{{{{{{{{{{{{{{{{{{{{{{{{{{{{{{{{%inner}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}
declare void @shallow(%inner)
declare void @deep(%outer)
