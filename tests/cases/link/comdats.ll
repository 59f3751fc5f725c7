; The first "any" group wins whole, the largest evicts the smaller with its unused members, and both copies of a
; nodeduplicate variable stay. Groups that cannot be reconciled are refused with both files named.
; RUN: bitlathe link a.ll b.ll -S
; RUN: not bitlathe link a.ll other-kind.ll -S
; RUN: not bitlathe link a.ll other-size.ll -S
; RUN: not bitlathe link a.ll other-bytes.ll -S

;--- a.ll
$any = comdat any
$big = comdat largest
$both = comdat nodeduplicate
$sized = comdat samesize
$exact = comdat exactmatch
@any = weak_odr global i8 1, comdat
@any.guard = linkonce_odr global i8 1, comdat($any)
@big = global i8 1, comdat
@big.note = global i8 1, comdat($big)
@both = weak global i8 1, comdat
@sized = global i32 1, comdat
@exact = global i8 1, comdat
;--- b.ll
$any = comdat any
$big = comdat largest
$both = comdat nodeduplicate
@any = weak_odr global i8 2, comdat
@any.extra = weak_odr global i8 2, comdat($any)
@big = global i64 2, comdat
@both = global i8 2, comdat
;--- other-kind.ll
$any = comdat samesize
@any = global i8 3, comdat
;--- other-size.ll
$sized = comdat samesize
@sized = global i64 3, comdat
;--- other-bytes.ll
$exact = comdat exactmatch
@exact = global i8 3, comdat
