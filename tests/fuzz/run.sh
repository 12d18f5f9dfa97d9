#!/usr/bin/env bash
# Fuzzes the parsers under AddressSanitizer and UndefinedBehaviorSanitizer. Needs clang and libFuzzer.
#
#   tests/fuzz/run.sh BUILD-FOLDER [LIBFUZZER-OPTION...]
#
# The default is a short run with a fixed seed. For a long one, add -runs=-1 -max_total_time=3600.
# An input that fails is left in the build folder.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
build=${1:?name a build folder}
shift

cmake -S "$here/../.." -B "$build" -DQCONFORM_FUZZ=ON -DQCONFORM_SANITIZE=ON \
    -DCMAKE_C_COMPILER=clang -DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_FLAGS=-fsanitize=fuzzer-no-link
cmake --build "$build" --target fuzz_parsers --parallel "$(nproc)"

cd "$build"
rm -rf corpus scratch
mkdir corpus scratch
# One seed a line of seeds.txt, with printf's escapes.
number=0
while IFS= read -r line; do
    number=$((number + 1))
    printf '%b' "$line" >"corpus/seed$number"
done <"$here/seeds.txt"
{ printf j && cat "$here/../harness/samples/journal-1.jsonl"; } >corpus/journal
for program in "$here"/../../cases/programs/known/*.txt; do
    [ ! -f "$program" ] || { printf p && cat "$program"; } >"corpus/${program##*/}"
done
tests/fuzz/fuzz_parsers -seed=1 -runs=30000 -timeout=20 -close_fd_mask=2 -verbosity=0 \
    -print_final_stats=1 "$@" corpus
