#!/bin/bash
# What the command does only on a terminal, and its completions in a real shell.
source .ci/common.sh
use_command
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch" || exit

# on_terminal ARGUMENTS: what the command shows there.
on_terminal() { script -qec "'$BITLATHE' $*" /dev/null < /dev/null; }

for unit in {1..40}; do echo "@g$unit = global i8 0" > "$unit.ll"; done
[[ $(on_terminal link ./*.ll -o out.bc) == *$'\rlinking file 40 of 40\e[K\r\e[K' ]]
[[ $(! on_terminal link ./*.ll 1.ll -o out.bc) == *$'\r\e[Kbitlathe: error: '* ]]
[[ $("$BITLATHE" link ./*.ll -o out.bc 2>&1 && echo quiet) == quiet ]]
[[ $(! on_terminal link 1.ll) == *"would garble the terminal"* ]]

"$BITLATHE" completions bash > completions.bash
offered=$(bash -c 'source completions.bash; COMP_WORDS=(bitlathe link --keep-k) COMP_CWORD=2
    _bitlathe bitlathe --keep-k link; echo "${COMPREPLY[@]}"')
[ "$offered" = --keep-kernels ]
