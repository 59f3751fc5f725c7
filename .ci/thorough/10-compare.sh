#!/bin/bash
# The whole comparison with real LLVM.

tools/setup
tools/setup-spirv
cargo build --release --bins --examples
tools/accept all
