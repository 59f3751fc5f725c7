#!/bin/bash
# Builds the fuzz targets, and replays their seeds and findings. Replaying needs no instrumentation.
source .ci/common.sh
use_command
fuzz/seed "$BITLATHE"

cd fuzz || exit
cargo build
shopt -s nullglob
for source in fuzz_targets/*.rs; do
    target=$(basename "$source" .rs)
    log=target/$target.log
    "target/debug/$target" -timeout=60 "corpus/$target"/* "findings/$target"/* 2> "$log" || { tail -n 40 "$log"; exit 1; }
    echo "$target: $(grep -c '^Executed' "$log") inputs"
done
