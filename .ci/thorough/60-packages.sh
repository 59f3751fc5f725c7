#!/bin/bash
# Outside the checkout, from the packages and from a git URL: the command, the Python package, and a new crate made of the manual's Rust.
source .ci/common.sh
use_command
root=$PWD
outside=$(mktemp -d)
trap 'rm -rf "$outside"' EXIT

# A registry in a folder, with our packages and their dependencies. The builds below verify the packages.
rm -rf target/package
cargo package --locked --allow-dirty --no-verify --workspace \
    --exclude bitlathe-tests --exclude bitlathe-python --exclude bitlathe-wasm --exclude bitlathe-wasm-bindgen
cargo vendor -q --locked --respect-source-config "$outside/registry"
for package in target/package/*.crate; do
    tar -xf "$package" -C "$outside/registry"
    folder=$outside/registry/$(basename "$package" .crate)
    ls "$folder"/{LICENSE-MIT,LICENSE-APACHE,README.md} > /dev/null
    echo "{\"files\": {}, \"package\": \"$(sha256sum "$package" | cut -c -64)\"}" > "$folder/.cargo-checksum.json"
done

programs=("$(blocks rust README.md)" "$(blocks rust docs/embedding.md)")
revision=$(git rev-parse HEAD)
cd "$outside" || exit
cp -r "$root/corpus" .
python3 -m venv python
python/bin/pip install -q --disable-pip-version-check "git+file://$root@$revision"
python/bin/bitlathe link corpus/kernel.bc --lib corpus/builtins.bc --keep-kernels | cmp - "$WANT"
python/bin/python -c "$(blocks python "$root/docs/python.md")"
mkdir .cargo
printf '[source.crates-io]\nreplace-with = "folder"\n[source.folder]\ndirectory = "registry"\n' > .cargo/config.toml
export CARGO_TARGET_DIR=$outside/target CARGO_PROFILE_DEV_DEBUG=false

# try NAME SOURCE...: SOURCE is flags that both `cargo install` and `cargo add` take.
try() {
    local name=$1 program
    shift
    cargo install -q --config .cargo/config.toml --debug --locked --root "$name" "$@" bitlathe-cli
    "$name/bin/bitlathe" link corpus/kernel.bc --lib corpus/builtins.bc --keep-kernels | cmp - "$WANT"

    cargo new -q --vcs none "uses-$name"
    cargo add -q --manifest-path "uses-$name/Cargo.toml" "$@" bitlathe
    for program in "${programs[@]}"; do
        printf 'fn main() -> Result<(), Box<dyn std::error::Error>> {\n%s\nOk(std::fs::write("out.bc", bitcode)?)\n}\n' \
            "$program" > "uses-$name/src/main.rs"
        cargo run -q --manifest-path "uses-$name/Cargo.toml"
        cmp out.bc "$WANT"
        rm out.bc
    done
    echo "from $name, the command and a new crate do the main job"
}
try packages
try git --git "file://$root" --rev "$revision"

cp -r registry/bitlathe-capi-* capi
BITLATHE_PROFILE=dev capi/install c
cc capi/examples/link-kernel.c -I c/include c/lib/libbitlathe.a -o link-kernel
./link-kernel corpus/kernel.bc corpus/builtins.bc | cmp - "$WANT"
