#!/bin/bash
# Programs of the last release still work: its Rust examples, its C programs and its JavaScript, taken from git.
# It uses the C library and the npm package that the two steps before it have built.
source .ci/common.sh
use_command
release=7474d73
old=$PWD/target/released
rm -rf "$old"
mkdir -p "$old"
git archive "$release" corpus crates/bitlathe/examples crates/bitlathe-capi crates/bitlathe-wasm/tests | tar -x -C "$old"

mv "$old/crates/bitlathe/examples" "$old"
cp Cargo.lock "$old"
cat > "$old/Cargo.toml" << END
[workspace]
[package]
name = "released-examples"
edition = "2024"
[dependencies]
bitlathe = { path = "$PWD/crates/bitlathe", features = ["arbitrary"] }
[profile.dev]
debug = false
END
cargo build -q --manifest-path "$old/Cargo.toml" --target-dir target --examples
target/debug/examples/link-kernel corpus/kernel.bc corpus/builtins.bc "$old/out.bc"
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
