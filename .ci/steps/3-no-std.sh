#!/bin/bash
# The main job in a static library without `std`, which needs nothing of its host but memory and the mem* functions.
source .ci/common.sh
use_command

# The versions that the workspace is tested with.
cp Cargo.lock tests/no-std/Cargo.lock
main_job_in_docs no-std

message=$(! target/no-std-host /dev/null corpus/builtins.bc 2>&1)
[ "$message" = "kernel: the file is empty" ]

# With no C library to fall back on, the linker refuses anything else that the job needs.
provided=(host_result host_fail memcpy memmove memset memcmp bcmp)
stubs=("${provided[@]/#/--defsym=}")
ld --gc-sections --entry=linker_run -u linker_run -u linker_init "${stubs[@]/%/=0}" \
    target/debug/libbitlathe_no_std.a -o target/no-std-alone
