#!/usr/bin/env bash
# Compiles a suite with Mesa's hardware drivers, under the validation layer. Run scripts/test.sh first.
#
#   scripts/check-compilers.sh [SUITE [CHIP]...]
#
# The default is `smoke`, on two generations each of AMD's, Qualcomm's and NVIDIA's chips and one of
# Apple's. The reports go to build/compilers/. docs/compilers.md says more.
set -euo pipefail
# shellcheck source=scripts/chips.sh
source "$(dirname "$0")/chips.sh"
cd "$root"

suite=${1:-smoke}
chosen=("${@:2}")
[ ${#chosen[@]} -gt 0 ] || chosen=(navi21 navi31 a660 a750 turing ampere m1)
[ -x build/qconform ] || fail "there is no build/qconform: run scripts/test.sh first"
mkdir -p build/compilers

declare -A baseline_names=([radeon]=radv [freedreno]=turnip [nouveau]=nvk [asahi]=honeykrisp
    [panfrost]=panvk [broadcom]=v3dv [powervr_mesa]=powervr)

# A baseline is of one chip and one Mesa. Another chip, or an update in the backports, may not have
# its faults, so its cases count as flakes too.
compile_on() {
    local chip=$1 driver baseline known=()
    [ -n "${chips[$chip]:-}" ] || fail "there is no chip $chip. There are: $(chip_names)"
    read -r _ driver _ <<<"${chips[$chip]}"
    for baseline in cases/baselines/"${baseline_names[$driver]}"-*.csv; do
        [ -e "$baseline" ] || continue
        sed -n '/^#/d; s/\./\\./g; s/\(.*\),.*/^\1$/p' "$baseline" >"build/compilers/$chip.flakes"
        known=(--baseline "$baseline" --flakes "build/compilers/$chip.flakes")
    done
    on_chip "$chip" build/qconform compile --suite "$suite" --validate --timeout 20 \
        --label "$chip" "${known[@]}" --out "build/compilers/$chip" &&
        python3 tests/compile/few_skips.py build/compilers/"$chip"/*/results.json
}

need_packages python3
failed=()
for chip in "${chosen[@]}"; do
    compile_on "$chip" || failed+=("$chip")
done
[ ${#failed[@]} = 0 ] || { say "the gate failed on: ${failed[*]}" && exit 1; }

cd tests/compile
PYTHONPATH=../e2e python3 -B -m runner chips_test
