; Calls, intrinsics, attributes, inline assembly and atomics.
;--- intrinsics
declare void @llvm.trap()
declare i32 @llvm.ctlz.i32(i32, i1)
declare i64 @llvm.ctpop.i32(i32)
declare i8 @llvm.bswap.i8(i8)
declare void @llvm.vendor.thing(i32 immarg)
@p = global [1 x ptr] [ptr @llvm.trap] ; error: the intrinsic @llvm.trap can only be called
define void @llvm.debugtrap() { ; error: an intrinsic cannot have a body
  ret void
}
define void @f(i1 %b, i32 %n, ptr %p) {
  %fine = call i32 @llvm.ctlz.i32(i32 %n, i1 true)
  %a = call i32 @llvm.ctlz.i32(i32 1, i1 %b) ; error: must be a literal
  %c = call i64 @llvm.ctpop.i32(i32 1) ; error: @llvm.ctpop.i32 cannot have type i64 (i32)
  %d = call i8 @llvm.bswap.i8(i8 1) ; error: an even number of bytes
  call void @llvm.vendor.thing(i32 %n) ; error: must be a literal
  store ptr @llvm.trap, ptr %p ; error: can only be called
  ret void
}
;--- older-forms-of-intrinsics
declare void @llvm.memcpy.p0i8.p0i8.i64(ptr, ptr, i64, i32, i1)
declare void @llvm.lifetime.start.p0(i64, ptr)
define void @f(ptr %p) {
  %slot = alloca i32
  call void @llvm.lifetime.start.p0(i64 4, ptr %slot)
  call void @llvm.memcpy.p0i8.p0i8.i64(ptr %slot, ptr %p, i64 4, i32 4, i1 false)
  ret void
}
;--- attributes
%opaque = type opaque
declare void @a() noinline alwaysinline ; error: `alwaysinline` and `noinline` exclude each other
declare void @b() optnone ; error: `optnone` needs `noinline`
declare void @c(i8 signext zeroext) ; error: exclude each other
declare void @d(ptr byval(%opaque)) ; error: needs a type with a size
declare i32 @e(ptr sret(i32)) ; error: must return void
declare void @f(ptr nest, ptr nest) ; error: only one parameter may be `nest`
declare i32 @g(i64 returned) ; error: cannot be returned as i32
declare void @h(i32 immarg) ; error: only for intrinsics
declare ptr @i(ptr) allocsize(0) ; error: must name integer parameters
declare void @j() "frame-pointer"="some" ; error: "frame-pointer" cannot be "some"
declare void @k(token) ; error: only an intrinsic can take or return token
;--- musttail
declare i32 @other(i32, i32)
define i32 @late(i32 %x) {
  %r = musttail call i32 @late(i32 %x) ; error: a `ret` must follow
  %s = add i32 %r, 1
  ret i32 %s
}
define i32 @dropped(i32 %x) {
  %r = musttail call i32 @dropped(i32 %x) ; error: must be returned
  ret i32 %x
}
define i32 @wider(i32 %x) {
  %r = musttail call i32 @other(i32 %x, i32 %x) ; error: the caller's parameter types
  ret i32 %r
}
define i32 @fine(i32 %x, i32 %y) {
  %r = musttail call i32 @other(i32 %y, i32 %x)
  ret i32 %r
}
;--- bundles-and-assembly
declare void @g()
define void @f(ptr %p) {
  call void @g() [ "deopt"(), "deopt"() ] ; error: several "deopt" bundles
  call void @g() [ "funclet"(i32 0) ] ; error: the wrong operands
  call void asm "", "=*m"(ptr elementtype(i32) %p)
  call void asm "", "=*m"(ptr %p) ; error: needs `elementtype`
  ret void
}
;--- swift-errors
declare void @takes(ptr swifterror)
define void @f(ptr %plain) {
  %slot = alloca swifterror ptr
  store ptr null, ptr %slot
  call void @takes(ptr swifterror %slot)
  call void @takes(ptr swifterror %plain) ; error: go only with each other
  store ptr %slot, ptr %plain ; error: can only be loaded, stored to or passed on
  ret void
}
;--- kernel-calls-kernel
declare spir_kernel void @k()
define spir_kernel void @f() {
  call spir_kernel void @k() ; error: nothing can be called with a kernel's calling convention
  ret void
}
;--- kernel-called-kernel-before-21 20
declare spir_kernel void @k()
define spir_kernel void @f() {
  call spir_kernel void @k()
  ret void
}
;--- atomics
define void @f(ptr %p) {
  store atomic i24 0, ptr %p seq_cst, align 4 ; error: a power of two of bytes
  store atomic x86_fp80 0xK00000000000000000000, ptr %p seq_cst, align 16 ; error: a power of two of bytes
  %a = load atomic { i32 }, ptr %p acquire, align 4 ; error: cannot be accessed atomically
  %b = cmpxchg ptr %p, float 0.0, float 1.0 seq_cst acquire ; error: `cmpxchg` does not work on float
  %c = atomicrmw fadd ptr %p, float 1.0 monotonic
  ret void
}
;--- attachments
define void @f(ptr %p) {
  %fine = load i8, ptr %p, !range !{i8 -5, i8 -2, i8 3, i8 -100}
  %a = load i8, ptr %p, !range !{i8 0, i8 4, i8 4, i8 8} ; error: separate ranges
  %b = load i8, ptr %p, !range !{i32 0, i32 4} ; error: of the value's type
  %c = load i8, ptr %p, !nonnull !{} ; error: !nonnull does not apply
  %d = load ptr, ptr %p, !align !{i64 3} ; error: a power of two
  %e = fdiv float 1.0, 3.0, !fpmath !{float -1.0} ; error: one positive float
  store i8 0, ptr %p, !noalias !{!"scope"} ; error: scopes
  ret void
}
;--- literals-after-folding
@g = global i8 0
declare void @llvm.vendor.thing(i32 immarg)
define void @f() {
  call void @llvm.vendor.thing(i32 add (i32 2, i32 3))
  call void @llvm.vendor.thing(i32 ptrtoint (ptr @g to i32)) ; error: must be a literal
  ret void
}
;--- pointees-that-must-be-stated
declare i32 @llvm.arm.ldrex.p0(ptr)
define void @f(ptr %p) {
  %fine = call i32 @llvm.arm.ldrex.p0(ptr elementtype(i32) %p)
  %a = call i32 @llvm.arm.ldrex.p0(ptr %p) ; error: argument 0 of @llvm.arm.ldrex.p0 needs `elementtype`
  ret void
}
declare x86_intrcc void @handler(ptr) ; error: must be `byval`
;--- range-of-another-width 19
declare void @f(i32 range(i8 1, 5)) ; error: `range` must be as wide as i32
;--- memory-model-tags
define void @f(ptr %p) {
  fence release, !mmra !{!{!"space", !"local"}, !{!"space", !"global"}}
  store i8 0, ptr %p, !mmra !{!"space"} ; error: two strings
  ret void, !mmra !{!"space", !"local"} ; error: !mmra does not apply
}
;--- assumption-that-is-no-attribute
declare void @llvm.assume(i1)
define void @f(ptr %p) {
  call void @llvm.assume(i1 true) [ "nonnull"(ptr %p), "ignore"() ]
  call void @llvm.assume(i1 true) [ "nonsense"(ptr %p) ] ; error: cannot be assumed
  ret void
}
;--- grid-position-of-another-width
declare i64 @llvm.nvvm.read.ptx.sreg.tid.x()
define i64 @f() {
  %x = call i64 @llvm.nvvm.read.ptx.sreg.tid.x() ; error: cannot have type
  ret i64 %x
}
;--- va-start-anywhere-before-19 18
declare void @llvm.va_start(ptr)
define void @f(ptr %p) {
  call void @llvm.va_start(ptr %p)
  ret void
}
