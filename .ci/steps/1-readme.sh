#!/bin/bash
# The README's commands for the main job. They also build the optimised command, which the later steps use.
source .ci/common.sh

commands=$(blocks sh README.md | grep -vx 'cargo test --workspace')
bash -euxo pipefail -c "$commands"
