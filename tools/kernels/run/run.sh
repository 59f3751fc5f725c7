#!/bin/sh
# Compile the kernels for x86-64, link them against PoCL's library, run them, check the numbers.
# LINK is called as: $LINK program.bc library.bc -o linked.bc
set -eu
here=$(cd "$(dirname "$0")" && pwd)
bin=/opt/llvm/15/bin
library=/usr/share/pocl/kernel-x86_64-pc-linux-gnu-sse2.bc
: "${LINK:=$bin/llvm-link --only-needed --internalize}"
out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT
cd "$out"

for k in saxpy blackscholes nbody fft orbits images scan atomics tables raytrace builtins; do
    $bin/clang -target x86_64-pc-linux-gnu -cl-std=CL1.2 -O2 -cl-no-stdinc -fno-builtin -Wno-psabi \
        -Xclang -cl-ext=-cl_khr_fp16 -Dcl_khr_int64 -DPOCL_DEVICE_ADDRESS_BITS=64 -D__IMAGE_SUPPORT__=1 \
        -I/usr/share/pocl/include -include _kernel.h -emit-llvm -c "$here/../$k.cl" -o "$k.bc"
    $LINK "$k.bc" "$library" -o "$k.linked.bc"
done
$bin/clang -O1 ${DRIVER_FLAGS:+"$DRIVER_FLAGS"} "$here/driver.c" ./*.linked.bc -lm -o check
./check
