#!/bin/bash
# What the steps share. A step reads it with `source .ci/common.sh`.

# apt_install PACKAGE...
apt_install() {
    dpkg -s "$@" > /dev/null 2>&1 && return
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" > /dev/null
}

# Puts the minimum version of Rust first on PATH. It has the standard library of every target that is checked.
use_minimum_rust() {
    local version prefix
    version=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
    prefix=/opt/rust-$version
    local targets=(wasm32-unknown-unknown aarch64-apple-darwin x86_64-pc-windows-msvc)
    if ! (cd "$prefix/lib/rustlib" && ls "${targets[@]}") > /dev/null 2>&1; then
        targets=("${targets[@]/%/=$version.0}")
        micromamba create -q -y -p "$prefix" -c conda-forge "rust=$version.0" "${targets[@]/#/rust-std-}" > /dev/null
    fi
    PATH=$prefix/bin:$PATH
    [[ $(rustc --version) == "rustc $version."* ]]
}

# Sets BITLATHE to the command, unless it names one already, and leaves its result for the main job in $WANT.
use_command() {
    if [ -z "${BITLATHE:-}" ]; then
        cargo build --release --bin bitlathe
        export BITLATHE=$PWD/target/release/bitlathe
    fi
    mkdir -p target
    WANT=$PWD/target/main-job.bc
    "$BITLATHE" link corpus/kernel.bc --lib corpus/builtins.bc --keep-kernels -o "$WANT"
}

# blocks LANGUAGE PAGE: prints the fenced blocks of that language, and fails if there are none.
blocks() {
    awk -v opening="\`\`\`$1" '
        /^```$/ { inside = 0 }
        inside { print; found = 1 }
        $0 == opening { inside = 1 }
        END { exit !found }' "$2"
}

# main_job_in_docs NAME: runs the `sh NAME` blocks of the page on embedding, which must leave $WANT in out.bc.
main_job_in_docs() {
    local script
    script=$(blocks "sh $1" docs/embedding.md)
    rm -f out.bc
    bash -euxo pipefail -c "$script"
    cmp out.bc "$WANT"
}
