; `nm` gives each linkage its letter, and each name its target's prefix.
; RUN: bitlathe nm %s
; RUN: bitlathe nm %s -gC --defined-only
; RUN: bitlathe nm %s -uj
target datalayout = "e-m:o"
target triple = "arm64-apple-macosx13"
@data = global i32 0
@fixed = internal constant i32 0
@unlisted = private constant i32 0
@shared = common global i32 0
@optional = extern_weak global i32
@0 = global i8 0
@"\01verbatim" = weak global i32 0
@code = alias void (), ptr @step
@step = internal alias void (), ptr @_Z5scalefi
define void @_Z5scalefi() { ret void }
define available_externally void @elsewhere() { ret void }
declare void @llvm.trap()
