#!/bin/bash
# The command compiles for macOS and Windows, with the minimum version of Rust.
source .ci/common.sh
use_minimum_rust

RUSTFLAGS='-D warnings' cargo check --locked -p bitlathe-cli --target-dir target/platforms \
    --target aarch64-apple-darwin --target x86_64-pc-windows-msvc
