#!/bin/bash
# The rewrites against LLVM: names are mangled as clang does, programs print the same, and generated modules stay valid.

tools/setup
cargo build --release --bins --examples --features bitlathe/arbitrary
tools/check-mangling
tools/check-execution
tools/check-generated
