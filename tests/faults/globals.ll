; Linkage, comdats, aliases, ifuncs, and the lists and flags that LLVM knows by name.
;--- alias-cycle
@a = alias i8, ptr @b ; error: aliases form a cycle
@b = alias i8, getelementptr (i8, ptr @a, i64 1)
;--- alias-targets
@declared = external global i8
@defined = global i8 0
@weak = weak alias i8, ptr @defined
@a = alias i8, ptr @declared ; error: must point to a definition
@b = alias i8, getelementptr (i8, ptr @declared, i64 1) ; error: must point to a definition
@c = alias i8, ptr @weak ; error: which a link may replace
;--- resolvers
declare ptr @declared()
@data = global i8 0
@a = ifunc void (), ptr @declared ; error: the resolver must be a definition
@b = ifunc void (), ptr @data ; error: the resolver must be a function
;--- linkage
$group = comdat any
@a = external global i8, comdat($group) ; error: a declaration cannot be in a comdat
@b = common global i32 1 ; error: must start as zero
@c = appending global i32 1 ; error: only an array can be `appending`
@d = dllimport global i32 1 ; error: a definition cannot be `dllimport`
@e = global <vscale x 1 x i8> zeroinitializer ; error: a variable cannot have type <vscale x 1 x i8>
;--- private-comdat-leader-on-windows
target triple = "x86_64-pc-windows-msvc"
$g = comdat any
@g = private global i8 0, comdat ; error: cannot be private
;--- private-comdat-leader-elsewhere
target triple = "x86_64-pc-linux-gnu"
$g = comdat any
@g = private global i8 0, comdat
;--- lists
@llvm.used = appending global [1 x ptr] [ptr null] ; error: named globals
@llvm.global_ctors = appending global [1 x i32] [i32 1] ; error: a priority, a function and a pointer
@user = global ptr @llvm.used ; error: nothing may refer to @llvm.used
;--- conventions
define spir_kernel i32 @k() { ; error: a kernel must return void
  ret i32 0
}
declare fastcc void @f(...) ; error: no variadic functions
;--- module-flags
!llvm.module.flags = !{!0, !1, !2, !3, !4}
!0 = !{i32 1, !"key", i32 1}
!1 = !{i32 1, !"key", i32 2} ; error: "key" is repeated
!2 = !{i32 9, !"other", i32 2} ; error: a number from 1 to 8
!3 = !{i32 5, !"list", i32 2} ; error: the wrong kind of value
!4 = !{i32 3, !"needs", !{!"absent", i32 1}} ; error: "absent" lacks the value
;--- names-stay-text
@"\1B[2J" = appending global i32 1 ; error: in @\1B[2J: only an array
;--- tiles-are-for-intrinsics
@g = external global x86_amx ; error: a variable cannot have type x86_amx
;--- layout-before-18 17
target datalayout = "p:32:32:32:64"
;--- layout-from-18 18
target datalayout = "p:32:32:32:64" ; error: the index is wider than the pointer
;--- types-of-errno
!llvm.errno.tbaa = !{!0, !1}
!0 = !{!2, !2, i64 0}
!1 = !{!2, !3, i64 0} ; error: not a scalar type
!2 = !{!"int", !3, i64 0}
!3 = !{!"root"}
