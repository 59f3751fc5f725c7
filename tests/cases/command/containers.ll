; Every container of the same two modules links to the same bytes, as a library and as an input.
; RUN: bitlathe link corpus/containers/entry.bc --lib corpus/containers/twice.bc --lib corpus/containers/thrice.bc -o want.bc
; RUN: bitlathe nm want.bc
; RUN: bitlathe link corpus/containers/entry.bc --lib corpus/containers/gnu.a -o gnu.bc
; RUN: same want.bc gnu.bc
; RUN: bitlathe link corpus/containers/entry.bc --lib corpus/containers/bsd.a -o bsd.bc
; RUN: same want.bc bsd.bc
; RUN: bitlathe link corpus/containers/entry.bc --lib corpus/containers/thin.a -o thin.bc
; RUN: same want.bc thin.bc
; RUN: bitlathe link corpus/containers/entry.bc --lib corpus/containers/two-modules.bc -o two.bc
; RUN: same want.bc two.bc
; RUN: bitlathe link corpus/containers/entry.bc corpus/containers/gnu.a -o whole.bc
; RUN: bitlathe nm whole.bc
; RUN: bitlathe link --only-needed corpus/containers/entry.bc corpus/containers/gnu.a -o needed.bc
; RUN: bitlathe nm needed.bc
; RUN: bitlathe nm corpus/containers/elf.o corpus/containers/coff.o corpus/containers/mach-o.o corpus/containers/wasm.o
; RUN: bitlathe nm corpus/containers/wrapped.bc
; RUN: bitlathe nm corpus/containers/bsd.a corpus/containers/two-modules.bc
; RUN: bitlathe opt corpus/containers/half.rlib -o half.bc
; RUN: bitlathe nm half.bc
