; `nm` can start each line with its file and member, and can print the POSIX format. The last format named wins.
; RUN: bitlathe nm -A corpus/containers/entry.bc corpus/containers/gnu.a
; RUN: bitlathe nm -P corpus/containers/entry.bc corpus/containers/gnu.a
; RUN: bitlathe nm -jPA corpus/containers/gnu.a
; RUN: bitlathe nm -Pj corpus/containers/entry.bc
