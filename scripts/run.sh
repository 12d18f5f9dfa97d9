#!/usr/bin/env bash
# Installs what is missing, builds, and runs `smoke` on every device. Arguments go to `qconform run`.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

need_build_tools
# A folder that was set up for the tests stays so.
first_time=()
[ -f "$root/build/CMakeCache.txt" ] || first_time=(-DQCONFORM_TESTS=OFF)
configure_and_build "$root/build" "${first_time[@]}"
exec "$root/build/qconform" run --default-suite smoke "$@"
