#!/bin/bash
# The blocks in the manual that call cargo, which a test cannot do. They include the benchmarks.

blocks=$(awk '
    /^```sh$/ { inside = 1; block = ""; next }
    inside && /^```$/ { inside = 0; if (block ~ /cargo /) printf "%s", block }
    inside { block = block $0 "\n" }' docs/*.md)
cargo build --release
PATH=$PWD/target/release:$PATH bash -euxo pipefail -c "$blocks"
