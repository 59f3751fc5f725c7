;--- intrinsic-that-the-release-does-not-know 18
declare float @llvm.scmp.i8.i32(ptr)
define void @f(ptr %p) {
  call float @llvm.scmp.i8.i32(ptr %p)
  ret void
}

;--- newer-signature-of-an-intrinsic 21
declare void @llvm.lifetime.start.p0(ptr)
define void @f() {
  %slot = alloca i8
  call void @llvm.lifetime.start.p0(ptr %slot) ; error: needs LLVM 22 or later
  ret void
}

;--- unused-intrinsic-before-23
declare i32 @llvm.trap()

;--- unused-intrinsic 23
declare i32 @llvm.trap() ; error: cannot have type i32 ()

;--- result-of-callbr-before-17 16
define i32 @f() {
  %r = callbr i32 asm "", "=r,!i"() to label %fallen [label %jumped]
fallen:
  ret i32 %r
jumped:
  ret i32 %r ; error: does not dominate
}

;--- result-of-callbr 17
define i32 @f() {
  %r = callbr i32 asm "", "=r,!i"() to label %fallen [label %jumped]
fallen:
  ret i32 %r
jumped:
  ret i32 %r
}

;--- bytes 23
define void @f(ptr %p, b32 %b) {
  bitcast b32 %b to ptr
  bitcast ptr %p to <8 x b8>
  bitcast b32 %b to float
  load atomic b32, ptr %p acquire, align 4
  bitcast b32 %b to i64 ; error: cannot turn b32 into i64
  add b32 %b, 1 ; error: does not work on b32
  trunc b32 %b to b8 ; error: cannot turn b32 into b8
  atomicrmw xchg ptr %p, b32 %b monotonic ; error: does not work on b32
  ret void
}

;--- elementwise 23
define void @f(ptr %p, <2 x i32> %pair) {
  atomicrmw elementwise xchg ptr %p, <2 x i32> %pair monotonic
  atomicrmw xchg ptr %p, <2 x i32> %pair monotonic ; error: does not work on <2 x i32>
  atomicrmw elementwise add ptr %p, i32 1 monotonic ; error: needs a vector
  atomicrmw elementwise add ptr %p, <2 x i32> %pair seq_cst ; error: cannot be seq_cst
  ret void
}

;--- rules-of-23 23
target datalayout = "p:16:16"
@fits = global [65535 x i8] zeroinitializer
@huge = global [65536 x i8] zeroinitializer ; error: too large for an address space of 16 bits
@section = global i8 0, !elf_section_properties !{i32 1} ; error: type and entry size
declare !reqd_work_group_size !{i32 1, i32 1} void @kernel() ; error: three integers
define void @f(ptr %p) {
  getelementptr <8 x i24>, ptr %p, i16 0, i16 1
  getelementptr <8 x i1>, ptr %p, i16 0, i16 1 ; error: has no address
  call i32 %p(), !noundef !{} ; error: !noundef does not apply
  store i32 1, ptr %p, !invariant.load !{} ; error: !invariant.load does not apply
  load float, ptr %p, !nofpclass !{i32 0} ; error: some classes
  load i32, ptr %p, !nofpclass !{i32 3} ; error: !nofpclass does not apply
  call void %p(), !inline_history !{i32 1} ; error: functions or nulls
  call void %p(), !memprof !{!{!{i64 1}, !"cold"}} ; error: needs !callsite
  call void %p() denormal_fpenv(ieee) ; error: does not apply to a call
  ret void
}

;--- those-rules-before-23
target datalayout = "p:16:16"
@huge = global [65536 x i8] zeroinitializer
declare !reqd_work_group_size !{i32 1, i32 1} void @kernel()
define void @f(ptr %p) {
  getelementptr <8 x i1>, ptr %p, i16 0, i16 1
  call i32 %p(), !noundef !{}
  store i32 1, ptr %p, !invariant.load !{}
  ret void
}

;--- retained-nodes 23
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1)
!1 = !DIFile(filename: "a.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DISubroutineType(types: !{null})
!4 = distinct !DISubprogram(type: !3, unit: !0, retainedNodes: !{!5, !DIGlobalVariableExpression(var: !6, expr: !DIExpression())})
!5 = !DICompositeType(tag: DW_TAG_enumeration_type, scope: !4)
!6 = distinct !DIGlobalVariable(name: "calls", scope: !4, type: !5)
!7 = distinct !DISubprogram(type: !3, unit: !0, retainedNodes: !{!8, !9}) ; debug: two variables for argument 1
!8 = !DILocalVariable(name: "a", arg: 1, scope: !7)
!9 = !DILocalVariable(name: "b", arg: 1, scope: !7)
define void @f() !dbg !4 {
  ret void
}
define void @g() !dbg !7 {
  ret void
}
