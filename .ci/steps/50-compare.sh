#!/bin/bash
# The comparison with real LLVM.

tools/setup
cargo build --release --bins --examples
tools/accept all
