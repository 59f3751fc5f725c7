; The main job takes only what the kernels reach, in one release and across two.
; RUN: bitlathe link corpus/kernel.bc --lib corpus/builtins.bc --keep-kernels --no-undefined -o out.bc
; RUN: bitlathe nm out.bc
; RUN: bitlathe kernels out.bc --json
; RUN: bitlathe link corpus/kernel-14.bc --lib corpus/builtins-14.bc --keep-kernels --no-undefined -o typed.bc
; RUN: bitlathe nm typed.bc --extern-only
; RUN: bitlathe link corpus/kernel.bc --lib corpus/builtins-14.bc --keep-kernels --no-undefined --suppress-warnings -o mixed.bc
; RUN: bitlathe nm mixed.bc --extern-only
; RUN: bitlathe link corpus/kernel.bc --lib corpus/builtins.bc --keep=shade --why=_Z4sqrtf --disable-output
; RUN: bitlathe link corpus/kernel.bc --lib corpus/builtins.bc --keep=shade --why=_Z4sqrtf -o out.bc --report=why.json
; RUN: cat why.json
; RUN: not bitlathe link corpus/kernel.bc --keep=saxpy --no-undefined -o undefined.bc
; RUN: not bitlathe link corpus/kernel.bc --keep=saxpy --allow-undefined=_Z3mad* -o undefined.bc
; RUN: absent undefined.bc
