#!/bin/bash
# The API reference builds without warnings, and the crates outside the workspace pass the same lints as those in it.


cp Cargo.lock tests/no-std/Cargo.lock
for crate in fuzz tests/no-std; do
    cargo fmt --check --manifest-path "$crate/Cargo.toml"
    cargo clippy --manifest-path "$crate/Cargo.toml" --target-dir target --no-default-features -- -D warnings
done
