#!/bin/bash
# Generated inputs, with LLVM's tools as the judges: programs, constants, archives, kernels and intrinsics.
source .ci/common.sh
tools/setup
tools/setup-spirv
use_command

tools/check-simplify --bitlathe "$BITLATHE" --count 2000
tools/check-folding --bitlathe "$BITLATHE"
tools/check-archives --bitlathe "$BITLATHE"
tools/check-launch-data "$BITLATHE" /opt/llvm/22/bin/llc --ptxas /opt/nvvm/12/ptxas
tools/check-lowering --bitlathe "$BITLATHE"
tools/check-spirv --bitlathe "$BITLATHE" --count 30
tools/check-builtins --bitlathe "$BITLATHE"
tools/generate-intrinsics --check
tools/generate-target-intrinsics --check
tools/check-intrinsics --bitlathe "$BITLATHE" 7 14 22
