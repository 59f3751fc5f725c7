#!/bin/bash
# The npm package, as packed, in Node on a real libclc; and its page in Chromium.
source .ci/common.sh
use_command
use_minimum_rust
crate=crates/bitlathe-wasm

export LIBCLC=/opt/libclc/19/nvptx64--nvidiacl.bc
export SITE=$PWD/target/site
rm -rf "$SITE" target/bitlathe-*.tgz
script=$(blocks "sh wasm" docs/javascript.md)
bash -euxo pipefail -c "$script"
size=$(stat -c %s "$SITE/bitlathe/core_bg.wasm")
echo "the WebAssembly has $size bytes"
[ "$size" -lt 3600000 ]

version=$(cargo pkgid -p bitlathe-wasm)
package=$PWD/target/bitlathe-${version##*[#@]}.tgz
examples=("$(blocks js docs/javascript.md)" "$(blocks js "$crate/js/README.md")")
scratch=$crate/tests/node_modules/.scratch

npm ci --prefix "$crate/tests" --no-audit --no-fund
npm install --prefix "$crate/tests" --no-audit --no-fund --no-save "$package"
mkdir "$scratch"
cp corpus/{kernel,builtins}.bc "$scratch"
for example in "${examples[@]}"; do
    (cd "$scratch" && node --input-type=module <<< "$example" && cmp out.bc "$WANT" && rm out.bc)
done

cd "$crate/tests" || exit
npx tsc --noEmit --strict --target es2022 --module nodenext types.ts
CHROMIUM=$(command -v chromium) node --test package.test.js page.test.js
