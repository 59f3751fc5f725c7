"""The comparison of bitlathe with real LLVM, behind `tools/accept` and `tools/speed`."""
