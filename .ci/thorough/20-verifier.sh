#!/bin/bash
# LLVM agrees with the verdicts in tests/faults, and takes what bitlathe writes from damaged files.
source .ci/common.sh
tools/setup
use_command
tools/compare-verifier faults
tools/compare-verifier damaged --bitlathe "$BITLATHE" --count 500 --tolerate 1
