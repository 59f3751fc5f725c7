#!/bin/bash
# Installs what the later steps need: LLVM, the drivers, a browser, tools for C, and the minimum version of Rust.
source .ci/common.sh

tools/setup
tools/setup-spirv
apt_install bsdutils cbindgen-web chromium fonts-dejavu-core g++ pkg-config valgrind
use_minimum_rust
