#!/bin/bash
# The C interface: its header, the manual's commands, and a threaded program under Valgrind.
source .ci/common.sh
use_command
crate=crates/bitlathe-capi

# To refresh the header, write this command's output over it.
cbindgen --quiet "$crate" | diff -u "$crate/include/bitlathe.h" -

# Without optimisation, overflow and the preconditions of unsafe calls are checked too.
rm -rf target/c
BITLATHE_PROFILE=dev main_job_in_docs c
excerpt=$(blocks c docs/embedding.md)
if grep -vxFf <(sed 's/^ *//' "$crate/examples/link-kernel.c") <<< "$excerpt"; then
    echo "these lines of the manual are not in the example" >&2
    exit 1
fi

export PKG_CONFIG_PATH=$PWD/target/c/lib/pkgconfig
read -ra include <<< "$(pkg-config --cflags bitlathe)"
read -ra libraries <<< "$(pkg-config --static --libs bitlathe)"
strict=(-Wall -Wextra -Wpedantic -Werror "${include[@]}")
c++ -std=c++11 "${strict[@]}" -fsyntax-only -x c++ "$crate/include/bitlathe.h"
cc -std=c99 "${strict[@]}" -fsyntax-only "$crate/examples/link-kernel.c"

# The shared library exports the header's functions, and no others.
diff <(grep -v '^//' "$crate/include/bitlathe.h" | grep -oP 'bitlathe_\w+(?=\()' | sort) \
    <(nm -D --defined-only -j target/c/lib/libbitlathe.so | sort)

rm target/c/lib/libbitlathe.so*
cc -std=c99 -g "${strict[@]}" "$crate/tests/api.c" "${libraries[@]}" -o target/c/api
version=$(valgrind -q --error-exitcode=1 --leak-check=full --errors-for-leak-kinds=all --show-leak-kinds=all \
    target/c/api corpus/kernel.bc corpus/builtins.bc "$WANT")
[ "$version" = "$(pkg-config --modversion bitlathe)" ]
