#!/usr/bin/env bash
# bench/suite.sh SUITE [RUN-OPTION...]: the wall time and the rate of a suite, with the drivers'
# shader caches off.
set -euo pipefail
qconform=$(dirname "$0")/../build/qconform
out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT

start=$EPOCHREALTIME
# A driver's faults fail the gate, and the time counts all the same.
MESA_SHADER_CACHE_DISABLE=true __GL_SHADER_DISK_CACHE=0 \
    "$qconform" run --out "$out" --suite "$@" || [ $? = 1 ]
cat "$out"/*/results.csv | awk -v start="$start" -v end="$EPOCHREALTIME" -v cores="$(nproc)" \
    'END { printf "%d cases in %.1f s on %d cores: %.0f a second\n", NR, end - start, cores, NR / (end - start) }'
