#!/bin/bash
# Each feature of `bitlathe` alone, and the minimum version of Rust.
source .ci/common.sh

features=$(sed -n '/^\[features\]/,/^$/s/^\([a-z-]*\) = .*/\1/p' crates/bitlathe/Cargo.toml)
grep -qx text <<< "$features"
for feature in "" $features; do
    cargo clippy --locked -p bitlathe --no-default-features --features "$feature" -- -D warnings
done

use_minimum_rust
cargo check --locked --all-features -p bitlathe -p bitlathe-cli -p bitlathe-capi
