; `dump` names the producer and sizes the blocks.
; RUN: bitlathe dump corpus/releases/sample-5.bc
; RUN: bitlathe dump corpus/containers/summary-index.bc --records
; RUN: not bitlathe dump %s
