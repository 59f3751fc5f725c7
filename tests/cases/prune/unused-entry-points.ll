; A kernel or a kept name is linked even if it is linkonce and nothing uses it. !associated goes with its symbol.
; RUN: bitlathe link a.ll b.ll --keep-kernels --keep=note -S

;--- a.ll
@subject = global i8 0
@note = linkonce_odr global i8 0, !associated !0
!0 = !{ptr @subject}

;--- b.ll
define linkonce_odr ptx_kernel void @instance() { ret void }
define linkonce_odr void @unused() { ret void }
