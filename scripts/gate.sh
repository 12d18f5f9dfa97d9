#!/usr/bin/env bash
# Our own gate, used as a backend team would: `smoke` on three drivers in one run and under the
# validation layer, and `standard` on lavapipe 26 in a small board's memory. Then the probes on
# Debian's lavapipe and the programs on SwiftShader, against their baselines. Run scripts/test.sh first.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"
cd "$root"

need_test_tools
[ -n "${QCONFORM_LAVAPIPE_26:-}" ] || fail "the gate needs lavapipe 26, which needs micromamba"
build/qconform run --suite smoke --driver "$QCONFORM_LAVAPIPE" --driver "$QCONFORM_SWIFTSHADER" \
    --driver "$QCONFORM_LAVAPIPE_26" --validate --out build/gate/smoke
build/qconform run --suite standard --driver "$QCONFORM_LAVAPIPE_26" --expect-device llvmpipe \
    --baseline cases/baselines/lavapipe-26.2.3.csv \
    --flakes cases/baselines/lavapipe-26.2.3-flakes.txt --memory 1500M --jobs 8 \
    --out build/gate/standard
build/qconform run --suite standard@1 'probe.*' --driver "$QCONFORM_LAVAPIPE" \
    --expect-device llvmpipe --baseline cases/baselines/lavapipe-22.3.6.csv --out build/gate/probes
build/qconform run --suite standard 'program.*' --driver "$QCONFORM_SWIFTSHADER" --validate \
    --baseline cases/baselines/swiftshader-5.0.0.csv --out build/gate/programs
