; What holds no module is refused by name, and a summary is dropped aloud.
; RUN: not bitlathe opt corpus/containers/native.o -o out.bc
; RUN: not bitlathe opt corpus/containers/summary-index.bc -o out.bc
; RUN: not bitlathe opt corpus/containers/thin-link-stub.bc -o out.bc
; RUN: not bitlathe link corpus/kernel.bc --lib corpus/kernel.cl -o out.bc
; RUN: not bitlathe link corpus/containers/twice.bc corpus/containers/gnu.a -o out.bc
; RUN: bitlathe opt empty.a --disable-output
; RUN: not bitlathe opt corpus/kernel.bc --llvm=19 -o out.bc
; RUN: absent out.bc
; RUN: bitlathe link corpus/containers/entry.bc empty.a -o out.bc
; RUN: bitlathe opt corpus/containers/summary.bc -o out.bc
; RUN: bitlathe opt corpus/containers/summary.bc --suppress-warnings -o out.bc
;--- empty.a
!<arch>
