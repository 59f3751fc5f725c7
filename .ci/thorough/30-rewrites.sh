#!/bin/bash
# The rewrites against LLVM: names are mangled as clang does, programs print the same, and generated modules stay valid.

tools/setup
cargo build --bins --examples --features bitlathe/arbitrary
for check in mangling execution generated; do
    "tools/check-$check" --bitlathe target/debug/bitlathe
done
