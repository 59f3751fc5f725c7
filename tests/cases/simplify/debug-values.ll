; A promoted variable gets a debug value at each store and phi, as a call before LLVM 19 and as a record from then on.
; The part of its expression that named the address space of the alloca goes. Typed pointers have casts around lifetimes.
; RUN: bitlathe opt %s --llvm=14 --passes=mem2reg -S
; RUN: bitlathe opt %s --llvm=19 --passes=mem2reg -S
declare void @llvm.dbg.declare(metadata, metadata, metadata)
declare void @llvm.lifetime.start.p0i8(i64, i8*)

define i32 @clamp(i32 %x, i1 %negative) !dbg !3 {
entry:
  %value = alloca i32
  %bytes = bitcast i32* %value to i8*
  call void @llvm.lifetime.start.p0i8(i64 4, i8* %bytes)
  call void @llvm.dbg.declare(metadata i32* %value, metadata !4, metadata !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef)), !dbg !5
  store i32 %x, i32* %value
  br i1 %negative, label %reset, label %done
reset:
  store i32 0, i32* %value
  br label %done
done:
  %result = load i32, i32* %value
  ret i32 %result
}

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C99, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "clamp.c", directory: "")
!3 = distinct !DISubprogram(name: "clamp", file: !2, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !1)
!4 = !DILocalVariable(name: "value", scope: !3, type: !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed))
!5 = !DILocation(line: 2, scope: !3)
