#!/usr/bin/env bash
# Runs a program on one of Mesa's hardware drivers, which compiles and executes nothing.
#
#   scripts/on-chip.sh a750 build/qconform compile --suite smoke
#
# scripts/chips.sh lists the chips, and docs/compilers.md says more.
set -euo pipefail
# shellcheck source=scripts/chips.sh
source "$(dirname "$0")/chips.sh"

[ $# -ge 2 ] || fail "usage: $0 CHIP PROGRAM [ARGUMENT]... The chips are: $(chip_names)"
on_chip "$@"
