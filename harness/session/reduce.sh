#!/bin/bash
# Reduces the SPIR-V that crashes a driver's compiler, with spirv-reduce (Debian: spirv-tools).
#
#     bash reduce.sh [DEVICE-INDEX-OR-NAME]
#
# Each MODULE.spv beside this script becomes reduced/MODULE.spv. A reduced module is valid for Vulkan,
# but what it computes is undefined. So nothing is executed, and only a compiler's crash counts.
# If the driver needs a command in front of each program, set LAUNCHER to it.
set -euo pipefail
ulimit -c 0

replay() {
    local launcher
    read -ra launcher <<<"${LAUNCHER-}"
    "${launcher[@]}" "$REDUCE_FOLDER/repro" --compile-only \
        ${REDUCE_DEVICE:+"$REDUCE_DEVICE"} 2>&1 || true
}

# How the driver dies, with the start of its complaint, less the numbers. Empty if it does not die.
crash() {
    local output
    output=$(replay)
    grep '^FAULT' <<<"$output" | grep -v ' hung ' || return 0
    grep -m 1 -iE 'error|assert|panic|terminated|unreachable' <<<"$output" |
        sed -E 's/0x[0-9a-f]+|[0-9]+//g' | cut -c 1-60 || true
}

# spirv-reduce calls back with each module that it wants to keep.
if [ "${1-}" = --crashes-alike ]; then
    # By the minor version of SPIR-V, which is a module's sixth byte.
    environments=(vulkan1.1 vulkan1.1 vulkan1.1 vulkan1.1 vulkan1.1spv1.4 vulkan1.2 vulkan1.3)
    spirv-val --target-env "${environments[$(od -An -tu1 -j5 -N1 "$3")]}" "$3" 2>/dev/null
    cp "$3" "$REDUCE_FOLDER/$2"
    [ "$(crash)" = "$REDUCE_CRASH" ]
    exit
fi

here=$(dirname "$0")
REDUCE_FOLDER=$(mktemp -d)
export REDUCE_FOLDER REDUCE_DEVICE=${1-} REDUCE_CRASH
trap 'rm -rf "$REDUCE_FOLDER"' EXIT
cp "$here"/*.spv "$here/reduce.sh" "$REDUCE_FOLDER"
${CC:-cc} "$here/repro.c" -o "$REDUCE_FOLDER/repro" -lvulkan
REDUCE_CRASH=$(crash)
if [ -z "$REDUCE_CRASH" ]; then
    echo "No compiler crashes here, so there is nothing to reduce. The reproducer printed:" >&2
    replay | tail -n 5 >&2
    exit 2
fi
echo "$REDUCE_CRASH"

mkdir -p "$here/reduced"
for path in "$here"/*.spv; do
    module=$(basename "$path")
    reduced=$here/reduced/$module
    echo "Reducing $module. Each attempt compiles it again, so this can take many minutes."
    spirv-reduce "$path" -o "$reduced" --temp-file-prefix="$REDUCE_FOLDER/try" -- \
        bash "$(printf %q "$REDUCE_FOLDER/reduce.sh")" --crashes-alike "$module" >/dev/null
    cp "$reduced" "$REDUCE_FOLDER/$module"
    spirv-dis "$reduced" -o "${reduced}asm"
    echo "$reduced: $(wc -c <"$reduced") bytes, from $(wc -c <"$path")"
done
