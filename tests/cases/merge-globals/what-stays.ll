; Only @merged and @also_merged move. The others are no candidates, or are pinned by something that needs a constant.
; RUN: bitlathe opt %s --passes=merge-globals -S
%struct.rs_allocation = type { ptr }
$shared = comdat any
@fixed = constant ptr @in_table
@outside = external global i32
@elsewhere = available_externally global i32 0
@per_thread = thread_local global i32 0
@placed = global i32 0, section "keep"
@shared = linkonce_odr global i32 0, comdat
@local = addrspace(3) global i32 0
@patched = externally_initialized global i32 0
@images = global { i8, [2 x %struct.rs_allocation] } zeroinitializer
@event = global { target("spirv.Event") } zeroinitializer
@in_table = global ptr @behind_pinned
@behind_pinned = global i32 0
@aliased = global i32 0
@in_assembly = global i32 0
@in_prefix = global i32 0
@signed = global i32 0
@merged = global ptr ptrauth (ptr @signed, i32 0)
@also_merged = global ptr @merged
@alias = alias i32, ptr @aliased

define void @f() prefix ptr @in_prefix {
  call void asm "", "i"(ptr @in_assembly)
  store ptr @in_assembly, ptr @also_merged
  ret void
}
