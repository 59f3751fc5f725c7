; Branch protection moves from the module's flags to its own functions, so a function from another input gains none.
; RUN: bitlathe as --llvm=14 %s -o old.bc
; RUN: bitlathe link plain.ll --lib old.bc -S
; RUN: bitlathe opt old.bc --llvm=19 -S

target triple = "aarch64-unknown-linux-gnu"

define void @guarded() {
  call void @exempt()
  ret void
}

define void @exempt() "branch-target-enforcement"="false" "sign-return-address"="none" {
  ret void
}

!llvm.module.flags = !{!0, !1, !2}
!0 = !{i32 1, !"branch-target-enforcement", i32 1}
!1 = !{i32 1, !"sign-return-address", i32 1}
!2 = !{i32 1, !"sign-return-address-with-bkey", i32 1}

;--- plain.ll
target triple = "aarch64-unknown-linux-gnu"

declare void @guarded()

define void @plain(ptr %unused) {
  call void @guarded()
  ret void
}
