#!/bin/bash
# The npm package, as packed, in Node on a real libclc; and its page in Chromium.
source .ci/common.sh
use_command
use_minimum_rust
crate=crates/bitlathe-wasm

binaryen=/opt/binaryen-121
[ -x $binaryen/bin/wasm-opt ] || micromamba create -q -y -p $binaryen -c conda-forge binaryen=121 > /dev/null
PATH=$binaryen/bin:$PATH

export LIBCLC=/opt/libclc/19/nvptx64--nvidiacl.bc
export SITE=$PWD/target/site
rm -rf "$SITE" target/bitlathe-*.tgz
script=$(blocks "sh wasm" docs/javascript.md)
bash -euxo pipefail -c "$script"

# at_most BYTES FILE
at_most() {
    local size
    size=$(stat -c %s "$SITE/bitlathe/$2")
    echo "$2 has $size bytes, and may have $1"
    [ "$size" -le "$1" ]
}
at_most 999999 link-core_bg.wasm
at_most 3500000 core_bg.wasm

version=$(cargo pkgid -p bitlathe-wasm)
package=$PWD/target/bitlathe-${version##*[#@]}.tgz
examples=("$(blocks js docs/javascript.md)" "$(blocks "js link" docs/javascript.md)" "$(blocks js "$crate/js/README.md")")
scratch=$crate/tests/node_modules/.scratch

npm ci --prefix "$crate/tests" --no-audit --no-fund
npm install --prefix "$crate/tests" --no-audit --no-fund --no-save "$package"
mkdir "$scratch"
cp corpus/{kernel,builtins}.bc "$scratch"
for example in "${examples[@]}"; do
    (cd "$scratch" && node --input-type=module <<< "$example" && cmp out.bc "$WANT" && rm out.bc)
done

(cd "$crate" && tests/node_modules/.bin/oxlint --deny-warnings js page tests/*.js tests/*.ts)
cd "$crate/tests" || exit
npx tsc --noEmit --strict --target es2022 --module nodenext types.ts
CHROMIUM=$(command -v chromium) node --test --test-concurrency=1 ./*.test.js
