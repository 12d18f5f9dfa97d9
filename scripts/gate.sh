#!/usr/bin/env bash
# Our own gate, used as a backend team would: smoke on three drivers in one run and under the
# validation layer, then the probes of `standard` on Debian's lavapipe against its baseline. Run
# scripts/test.sh first.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"
cd "$root"

need_test_tools
build/qconform run --suite smoke --driver "$QCONFORM_LAVAPIPE" --driver "$QCONFORM_SWIFTSHADER" \
    ${QCONFORM_LAVAPIPE_26:+--driver "$QCONFORM_LAVAPIPE_26"} --validate --out build/gate/smoke
build/qconform run --suite standard@1 'probe.*' --driver "$QCONFORM_LAVAPIPE" \
    --expect-device llvmpipe --baseline cases/baselines/lavapipe-22.3.6.csv --out build/gate/probes
