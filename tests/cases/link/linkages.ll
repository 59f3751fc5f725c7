; Each pair of linkages resolves as in LLVM, and what nothing uses is linked only if another module could use it.
; RUN: bitlathe link a.ll b.ll -S

;--- a.ll
@weak_then_strong = weak global i32 1
@strong_then_weak = global i32 1
@once_then_weak = linkonce global i32 1
@two_weak = weak_odr global i32 1
@two_common = common global i16 0, align 16
@weak_then_common = weak global i32 1
@inline_then_real = available_externally global i32 1
@optional = extern_weak global i32
@promises = external hidden unnamed_addr constant i32
@uses = global [4 x ptr] [ptr @once_then_weak, ptr @inline_then_real, ptr @optional, ptr @promises]
;--- b.ll
@weak_then_strong = global i32 2
@strong_then_weak = weak global i32 2
@once_then_weak = weak global i32 2
@two_weak = weak_odr global i32 2
@two_common = common global i64 0, align 8
@weak_then_common = common global i32 0
@inline_then_real = linkonce_odr global i32 2
@promises = protected local_unnamed_addr constant i32 2
@unused_once = linkonce_odr global i32 2
@unused_local = internal global i32 2
@unused_declaration = external global i32
