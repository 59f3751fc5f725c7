#!/bin/bash
# A sample of the comparison with real LLVM: every small case, and some real modules from each of the other suites.
source .ci/common.sh
use_command

tools/accept --bitlathe "$BITLATHE" main-job rewrites link linker releases simplify lower nvvm spirv --only '^[a-z-]+/.*\.ll$'
tools/accept --bitlathe "$BITLATHE" main-job round-trip verify text symbols cross-release simplify damaged --sample 8
tools/accept --bitlathe "$BITLATHE" lower nvvm spirv --sample 5
