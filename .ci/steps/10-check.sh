#!/bin/bash
# Formatting, lints, and the README's test command. Installing LLVM and the drivers is mostly downloading, so it goes on meanwhile.

grep -qx 'cargo test --workspace' README.md
mkdir -p target
{ tools/setup && tools/setup-spirv; } > target/setup.log 2>&1 &
installing=$!
trap 'kill "$installing" 2> /dev/null || true' EXIT

tools/check
wait "$installing" || { cat target/setup.log; exit 1; }
