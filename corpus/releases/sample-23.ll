; ModuleID = '<stdin>'
source_filename = "sample.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

module asm
    ".ident \22sample\22"

%struct.Node = type { ptr, i32, [2 x double] }

$pick = comdat any

@ring = global %struct.Node { ptr @ring, i32 -7, [2 x double] [double 1.500000e+00, double -0.000000e+00] }, align 8
@total = global i32 0, section "counters", align 4, !dbg !0
@depth = internal thread_local global i8 3
@label = private unnamed_addr constant [6 x i8] c"caf\C3\A9\00"
@tag_address = constant ptr getelementptr inbounds (%struct.Node, ptr @ring, i64 0, i32 1)
@wide = weak global i128 -170141183460469231731687303715884105727
@optional = extern_weak global i32
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 200, ptr @start, ptr null }]

@add_up = alias i32 (ptr, i32), ptr @sum

; Function Attrs: nounwind
define internal void @start() #0 {
  store volatile i8 1, ptr @depth, align 1
  ret void
}

; Function Attrs: nounwind uwtable
define i32 @sum(ptr readonly captures(none) %values, i32 %count) #1 !dbg !8 {
entry:
  %slot = alloca i32, align 4
    #dbg_declare(ptr %slot, !12, !DIExpression(), !13)
  store i32 %count, ptr %slot, align 4, !dbg !13
  br label %loop

loop:                                             ; preds = %loop, %entry
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %so_far = phi i32 [ 0, %entry ], [ %added, %loop ]
  %place = getelementptr inbounds i32, ptr %values, i32 %i, !dbg !14
  %value = load i32, ptr %place, align 4, !dbg !14, !tbaa !16
  %added = add nsw i32 %so_far, %value, !dbg !14
  %next = add nuw i32 %i, 1
  %more = icmp slt i32 %next, %count
  br i1 %more, label %loop, label %done

done:                                             ; preds = %loop
  ret i32 %added, !dbg !13
}

; Function Attrs: memory(none)
define linkonce_odr <4 x float> @pick(<4 x float> %a, <4 x float> %b, i32 %how) #2 comdat {
  switch i32 %how, label %mixed [
    i32 0, label %scaled
    i32 -1, label %never
  ]

scaled:                                           ; preds = %0
  %product = fmul nnan <4 x float> %a, <float 2.000000e+00, float 5.000000e-01, float 1.000000e+00, float 0.000000e+00>
  ret <4 x float> %product

mixed:                                            ; preds = %0
  %lanes = shufflevector <4 x float> %a, <4 x float> %b, <4 x i32> <i32 0, i32 5, i32 2, i32 7>
  %less = fcmp olt <4 x float> %lanes, zeroinitializer
  %chosen = select <4 x i1> %less, <4 x float> %b, <4 x float> %lanes
  ret <4 x float> %chosen

never:                                            ; preds = %0
  unreachable
}

define i32 @guarded(i32 %expected) personality ptr @__gxx_personality_v0 {
  %old = atomicrmw add ptr @total, i32 1 seq_cst, align 4
  %pair = cmpxchg weak ptr @total, i32 %expected, i32 %old acq_rel monotonic, align 4
  %swapped = extractvalue { i32, i1 } %pair, 1
  fence acquire
  call void asm sideeffect "", "~{memory}"()
  invoke void (ptr, ...) @report(ptr @label, ptr @optional)
          to label %fine unwind label %failed

fine:                                             ; preds = %0
  %result = zext i1 %swapped to i32
  ret i32 %result

failed:                                           ; preds = %0
  %thrown = landingpad { ptr, i32 }
          cleanup
  resume { ptr, i32 } %thrown
}

declare void @report(ptr, ...)

declare i32 @__gxx_personality_v0(...)

attributes #0 = { nounwind }
attributes #1 = { nounwind uwtable }
attributes #2 = { memory(none) }

!llvm.dbg.cu = !{!2}
!llvm.module.flags = !{!6, !7}

!0 = !DIGlobalVariableExpression(var: !1, expr: !DIExpression())
!1 = distinct !DIGlobalVariable(name: "total", scope: !2, file: !3, line: 1, type: !5, isLocal: false, isDefinition: true)
!2 = distinct !DICompileUnit(language: DW_LANG_C99, file: !3, producer: "sample", isOptimized: false, runtimeVersion: 0, emissionKind: FullDebug, globals: !4)
!3 = !DIFile(filename: "sample.c", directory: ".")
!4 = !{!0}
!5 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!6 = !{i32 2, !"Debug Info Version", i32 3}
!7 = !{i32 1, !"wchar_size", i32 4}
!8 = distinct !DISubprogram(name: "sum", scope: !3, file: !3, line: 3, type: !9, scopeLine: 3, spFlags: DISPFlagDefinition, unit: !2)
!9 = !DISubroutineType(types: !10)
!10 = !{!5, !11, !5}
!11 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !5, size: 64)
!12 = !DILocalVariable(name: "count", arg: 2, scope: !8, file: !3, line: 3, type: !5)
!13 = !DILocation(line: 3, column: 26, scope: !8)
!14 = !DILocation(line: 5, column: 9, scope: !15)
!15 = distinct !DILexicalBlock(scope: !8, file: !3, line: 4, column: 3)
!16 = !{!17, !17, i64 0}
!17 = !{!"int", !18, i64 0}
!18 = !{!"sample types"}
