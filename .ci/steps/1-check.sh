#!/bin/bash
# Formatting, lints, and the README's test command.

grep -qx 'cargo test --workspace' README.md
tools/check
