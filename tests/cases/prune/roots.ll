; What internalize, globaldce and strip-dead-prototypes spare.
; RUN: bitlathe opt %s --passes=internalize --internalize-public-api-list=api_* -S
; RUN: bitlathe opt %s --passes=internalize,globaldce --internalize-public-api-list=api_* -S
; RUN: bitlathe opt %s --passes=strip-dead-prototypes -S

$api_group = comdat any
$pair = comdat any
$single = comdat any
@api_group = linkonce_odr global i8 0, comdat
@api_user = global ptr @api_group
@group_member = linkonce_odr global i8 0, comdat($api_group)
@pair = weak_odr global ptr @pair.other, comdat
@pair.other = weak_odr hidden global ptr @pair, comdat($pair)
@single = weak_odr global i8 0, comdat
@listed = global i8 0
@exported = dllexport global i8 0
@from_host = externally_initialized global i8 0
@unused = external global i8
@llvm.used = appending global [1 x ptr] [ptr @listed], section "llvm.metadata"
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @idle, ptr null }]
define void @idle() { ret void }
!marks = !{!0}
!0 = !{ptr @single}
