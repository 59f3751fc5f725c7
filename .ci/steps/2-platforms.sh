#!/bin/bash
# The command and the Python extension compile for macOS and Windows, with the minimum version of Rust.
source .ci/common.sh
use_minimum_rust

PYO3_NO_PYTHON=1 RUSTFLAGS='-D warnings' cargo check --locked -p bitlathe-cli -p bitlathe-python \
    --target-dir target/platforms --target aarch64-apple-darwin --target x86_64-pc-windows-msvc
