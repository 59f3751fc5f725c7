#!/bin/bash
# The blocks in the docs that call cargo, which a test cannot do. The README's do the main job and run the tests.

blocks=$(awk '
    /^```sh$/ { inside = 1; block = ""; next }
    inside && /^```$/ { inside = 0; if (block ~ /cargo /) printf "%s", block }
    inside { block = block $0 "\n" }' README.md docs/*.md)
grep -qx 'cargo test --workspace' <<< "$blocks"
PATH=$PWD/target/release:$PATH bash -euxo pipefail -c "$blocks"
