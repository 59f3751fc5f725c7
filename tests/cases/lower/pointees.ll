; Pointers are i8* with casts at their uses, except where a type must be exact.
; RUN: bitlathe opt %s --to=llvm-14 -S
%node = type { ptr, i32 }
@head = global %node { ptr @head, i32 1 }
@next = alias ptr, ptr @head
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @start, ptr @head }]

define void @start() {
  ret void
}

define ptr @walk(ptr byval(%node) %copy, ptr %callback, i1 %which, <2 x i1> %mask) {
entry:
  %slot = alloca %node, align 8
  %field = getelementptr %node, ptr %copy, i64 0, i32 1
  store i32 2, ptr %field, align 4
  call void %callback(ptr sret(%node) %slot)
  call void asm "", "=*m"(ptr elementtype(i32) %slot)
  %lanes = call <2 x i32> @llvm.masked.load.v2i32.p0(ptr align 4 %slot, <2 x i1> %mask, <2 x i32> zeroinitializer)
  br i1 %which, label %join, label %join

join:
  %chosen = phi ptr [ %slot, %entry ], [ %slot, %entry ]
  %same = icmp eq ptr %field, @head
  ret ptr %chosen
}

define spir_kernel void @copy(target("spirv.Image", void, 1, 0, 1, 0, 0, 0, 1) %image, ptr addrspace(1) %out) !kernel_arg_base_type !0 {
  store float 1.0, ptr addrspace(1) %out, align 4
  ret void
}

!0 = !{!"image2d_array_t", !"float4*"}
