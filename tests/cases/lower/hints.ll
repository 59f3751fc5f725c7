; A hint that the release lacks becomes the nearest one that it has, and records become calls only where they must.
; RUN: bitlathe opt %s --to=llvm-20 -S
; RUN: bitlathe opt %s --to=llvm-15 -S
; RUN: bitlathe opt %s --to=llvm-8 -S
@table = global [2 x ptr] [ptr getelementptr inbounds nuw inrange(-8, 8) (i8, ptr @table, i64 8), ptr poison]

define noundef range(i8 0, 9) i8 @first(ptr readonly captures(none) %from, ptr captures(address) %seen, i32 %bits) #0 {
  %slot = alloca i32, align 4
  call void @llvm.lifetime.start.p0(ptr %slot)
  call void @llvm.assume(i1 true) [ "align"(ptr %from, i64 4), "separate_storage"(ptr %from, ptr %seen) ]
  %odd = or disjoint i32 %bits, 1
  %index = zext nneg i32 %odd to i64
  %at = getelementptr inbounds nuw i8, ptr %from, i64 %index
  %byte = load i8, ptr %at, align 1, !noundef !0
  %address = ptrtoaddr ptr %at to i64
  %pair = cmpxchg ptr %slot, i32 0, i32 1 monotonic acquire, align 4
  %larger = call i8 @llvm.umax.i8(i8 %byte, i8 1)
  ret i8 %larger
}

attributes #0 = { mustprogress nounwind uwtable memory(argmem: read) "frame-pointer"="non-leaf-no-reserve" }

!llvm.module.flags = !{!1}
!0 = !{}
!1 = !{i32 8, !"PIC Level", i32 2}
