#!/bin/bash
# The whole comparison with real LLVM.

tools/setup
cargo build --release --bins --examples
tools/accept all
