; A call whose callee becomes known stays valid: it gets a location, and with a "ptrauth" bundle it stays indirect.
; RUN: bitlathe opt %s --passes=mem2reg -S
; RUN: bitlathe opt signed.ll --passes=mem2reg,instsimplify,sccp,always-inline -S
; RUN: bitlathe opt signed.ll --simplify -S

define void @callee() noinline !dbg !3 {
  ret void
}

define void @caller() !dbg !4 {
  %slot = alloca ptr
  store ptr @callee, ptr %slot
  %known = load ptr, ptr %slot
  call void %known()
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "a.c", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "callee", type: !5, unit: !0, spFlags: DISPFlagDefinition)
!4 = distinct !DISubprogram(name: "caller", type: !5, unit: !0, spFlags: DISPFlagDefinition)
!5 = !DISubroutineType(types: !{})

;--- signed.ll
declare void @callee()

define void @through_memory() {
  %slot = alloca ptr
  store ptr @callee, ptr %slot
  %known = load ptr, ptr %slot
  call void %known() [ "ptrauth"(i32 0, i64 1) ]
  ret void
}

define internal void @apply(ptr %function) alwaysinline {
  call void %function() [ "ptrauth"(i32 0, i64 2) ]
  ret void
}

define void @through_an_argument() {
  call void @apply(ptr @callee)
  ret void
}
