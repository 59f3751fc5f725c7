#!/bin/bash
# Formatting, clippy and rustdoc, with warnings denied.

cargo fmt --all --check
cargo clippy --workspace --all-targets --all-features -- -D warnings
RUSTDOCFLAGS='-D warnings' cargo doc --workspace --all-features --no-deps
