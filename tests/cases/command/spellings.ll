; LLVM's spellings of a flag mean the same, and what bitlathe lacks is refused by name.
; RUN: bitlathe link --only-needed %s 'b file.ll' -o want.bc
; RUN: bitlathe nm want.bc
; RUN: bitlathe link -only-needed=true -internalize=false -f %s 'b file.ll' -o=dashes.bc
; RUN: same want.bc dashes.bc
; RUN: bitlathe link @outer.txt --o listed.bc
; RUN: same want.bc listed.bc
; RUN: not bitlathe link @loop.txt
; RUN: usage bitlathe link %s -summary-index=x
; RUN: usage bitlathe opt %s -O2
; RUN: not bitlathe opt %s -passes=globaldce,loop-vectorize
; RUN: not bitlathe opt %s '--passes=nvvm-reflect<__CUDA_ARCH>'
; RUN: usage bitlathe link %s --define=x
; RUN: usage bitlathe opt %s --llvm=2
; RUN: usage bitlathe extract %s --kernel=k --func=entry
declare void @helper()
define void @entry() {
  call void @helper()
  ret void
}
;--- b file.ll
define void @helper() { ret void }
define void @spare() { ret void }
;--- outer.txt
-only-needed
@inner.txt
;--- inner.txt
spellings.ll "b file.ll"
;--- loop.txt
@loop.txt
