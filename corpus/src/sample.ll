; A module in syntax that every llvm-as from 4 to 23 accepts, so each release encodes the same program its own way.
source_filename = "sample.c"
target datalayout = "e-m:e-i64:64-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

module asm ".ident \22sample\22"

%struct.Node = type { %struct.Node*, i32, [2 x double] }

$pick = comdat any

@ring = global %struct.Node { %struct.Node* @ring, i32 -7, [2 x double] [double 1.5, double -0.0] }, align 8
@total = global i32 0, section "counters", align 4, !dbg !20
@depth = internal thread_local global i8 3
@label = private unnamed_addr constant [6 x i8] c"caf\C3\A9\00"
@tag_address = constant i32* getelementptr inbounds (%struct.Node, %struct.Node* @ring, i64 0, i32 1)
@wide = weak global i128 -170141183460469231731687303715884105727
@optional = extern_weak global i32
@llvm.global_ctors = appending global [1 x { i32, void ()*, i8* }] [{ i32, void ()*, i8* } { i32 200, void ()* @start, i8* null }]

@add_up = alias i32 (i32*, i32), i32 (i32*, i32)* @sum

define internal void @start() nounwind {
  store volatile i8 1, i8* @depth, align 1
  ret void
}

define i32 @sum(i32* nocapture readonly %values, i32 %count) nounwind uwtable !dbg !4 {
entry:
  %slot = alloca i32, align 4
  call void @llvm.dbg.declare(metadata i32* %slot, metadata !8, metadata !9), !dbg !10
  store i32 %count, i32* %slot, align 4, !dbg !10
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %so_far = phi i32 [ 0, %entry ], [ %added, %loop ]
  %place = getelementptr inbounds i32, i32* %values, i32 %i, !dbg !11
  %value = load i32, i32* %place, align 4, !dbg !11, !tbaa !14
  %added = add nsw i32 %so_far, %value, !dbg !11
  %next = add nuw i32 %i, 1
  %more = icmp slt i32 %next, %count
  br i1 %more, label %loop, label %done
done:
  ret i32 %added, !dbg !10
}

define linkonce_odr <4 x float> @pick(<4 x float> %a, <4 x float> %b, i32 %how) readnone comdat {
  switch i32 %how, label %mixed [ i32 0, label %scaled  i32 -1, label %never ]
scaled:
  %product = fmul nnan <4 x float> %a, <float 2.0, float 0.5, float 1.0, float 0.0>
  ret <4 x float> %product
mixed:
  %lanes = shufflevector <4 x float> %a, <4 x float> %b, <4 x i32> <i32 0, i32 5, i32 2, i32 7>
  %less = fcmp olt <4 x float> %lanes, zeroinitializer
  %chosen = select <4 x i1> %less, <4 x float> %b, <4 x float> %lanes
  ret <4 x float> %chosen
never:
  unreachable
}

define i32 @guarded(i32 %expected) personality i32 (...)* @__gxx_personality_v0 {
  %old = atomicrmw add i32* @total, i32 1 seq_cst
  %pair = cmpxchg weak i32* @total, i32 %expected, i32 %old acq_rel monotonic
  %swapped = extractvalue { i32, i1 } %pair, 1
  fence acquire
  call void asm sideeffect "", "~{memory}"()
  invoke void (i8*, ...) @report(i8* getelementptr inbounds ([6 x i8], [6 x i8]* @label, i64 0, i64 0), i32* @optional)
      to label %fine unwind label %failed
fine:
  %result = zext i1 %swapped to i32
  ret i32 %result
failed:
  %thrown = landingpad { i8*, i32 } cleanup
  resume { i8*, i32 } %thrown
}

declare void @report(i8*, ...)
declare i32 @__gxx_personality_v0(...)
declare void @llvm.dbg.declare(metadata, metadata, metadata)

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3}

!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, producer: "sample", emissionKind: FullDebug, globals: !{!20})
!1 = !DIFile(filename: "sample.c", directory: ".")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !{i32 1, !"wchar_size", i32 4}
!4 = distinct !DISubprogram(name: "sum", scope: !1, file: !1, line: 3, type: !5, isLocal: false, isDefinition: true, scopeLine: 3, unit: !0)
!5 = !DISubroutineType(types: !{!6, !7, !6})
!6 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!7 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !6, size: 64)
!8 = !DILocalVariable(name: "count", arg: 2, scope: !4, file: !1, line: 3, type: !6)
!9 = !DIExpression()
!10 = !DILocation(line: 3, column: 26, scope: !4)
!11 = !DILocation(line: 5, column: 9, scope: !12)
!12 = distinct !DILexicalBlock(scope: !4, file: !1, line: 4, column: 3)
!14 = !{!15, !15, i64 0}
!15 = !{!"int", !16, i64 0}
!16 = !{!"sample types"}
!20 = !DIGlobalVariableExpression(var: !21, expr: !9)
!21 = distinct !DIGlobalVariable(name: "total", scope: !0, file: !1, line: 1, type: !6, isLocal: false, isDefinition: true)
