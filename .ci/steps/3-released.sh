#!/bin/bash
# Programs of the last release still work: its Rust examples, its C programs and its JavaScript, taken from git.
# It uses the C library and the npm package that the steps `c-api` and `wasm` have built.
source .ci/common.sh
use_command
release=7474d73
old=$PWD/target/released
rm -rf "$old"
mkdir -p "$old"
git archive "$release" corpus crates/bitlathe/examples crates/bitlathe-capi crates/bitlathe-wasm/tests | tar -x -C "$old"

cargo build -q -p bitlathe
for example in build-function link-kernel redirect-calls share-library time-job; do
    rustc --edition 2024 --extern bitlathe=target/debug/libbitlathe.rlib -L target/debug/deps \
        "$old/crates/bitlathe/examples/$example.rs" -o "$old/$example-rs"
done
"$old/link-kernel-rs" corpus/kernel.bc corpus/builtins.bc "$old/out.bc"
cmp "$old/out.bc" "$WANT"

# The old header with the new library, as for a program that was compiled before the upgrade.
c=$old/crates/bitlathe-capi
for program in examples/link-kernel tests/api; do
    cc -I "$c/include" "$c/$program.c" target/c/lib/libbitlathe.a -lm -o "$old/${program#*/}"
done
"$old/link-kernel" corpus/kernel.bc corpus/builtins.bc | cmp - "$WANT"
"$old/api" corpus/kernel.bc corpus/builtins.bc "$WANT"

export LIBCLC=/opt/libclc/19/nvptx64--nvidiacl.bc
ln -s "$PWD/crates/bitlathe-wasm/tests/node_modules" "$old/crates/bitlathe-wasm/tests"
cd "$old/crates/bitlathe-wasm/tests" || exit
# The release used `inline` as its example of a pass that does not exist.
sed -i 's/passes: \["inline"\]/passes: ["loop-vectorize"]/' package.test.js
npx tsc --noEmit --strict --target es2022 --module nodenext types.ts
node --test package.test.js
