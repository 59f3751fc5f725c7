#!/bin/bash
# The npm package, as packed, in Node on a real libclc; and its page in Chromium.
source .ci/common.sh
apt_install chromium fonts-dejavu-core
use_command
use_minimum_rust
crate=crates/bitlathe-wasm

# The libclc packages conflict with one another, so this one is unpacked, not installed.
export LIBCLC=$PWD/target/libclc/usr/lib/clc/nvptx64--nvidiacl.bc
if [ ! -f "$LIBCLC" ]; then
    apt-cache show libclc-19 > /dev/null 2>&1 || apt-get update -qq
    (cd target && apt-get download -qq libclc-19 && dpkg -x libclc-19_*.deb libclc && rm libclc-19_*.deb)
fi

export SITE=$PWD/target/site
rm -rf "$SITE" target/bitlathe-*.tgz
script=$(blocks "sh wasm" docs/embedding.md)
bash -euxo pipefail -c "$script"
size=$(stat -c %s "$SITE/bitlathe/core_bg.wasm")
echo "the WebAssembly has $size bytes"
[ "$size" -lt 1800000 ]

version=$(cargo pkgid -p bitlathe-wasm)
package=$PWD/target/bitlathe-${version##*[#@]}.tgz
examples=("$(blocks js docs/embedding.md)" "$(blocks js "$crate/js/README.md")")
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
