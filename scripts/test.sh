#!/usr/bin/env bash
# Installs what is missing, builds, and runs the tests.
#
#   scripts/test.sh [--long | --sanitize] [CTEST-ARGUMENT...]
#
# --long runs the tests that are too slow for every day, and --sanitize runs the everyday ones under
# AddressSanitizer and UndefinedBehaviorSanitizer.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

folder=$root/build
options=(-DQCONFORM_TESTS=ON)
selection=(--label-exclude long)
[ -z "${CI:-}" ] || options+=(-DQCONFORM_WERROR=ON)
sanitize=false
case ${1:-} in
--long)
    selection=(--label-regex long)
    shift
    ;;
--sanitize)
    sanitize=true
    shift
    ;;
esac

need_test_tools
configure_and_build "$folder" "${options[@]}"
if $sanitize; then
    # Compiling the shaders is most of a build, so this one copies them.
    folder=$root/build-sanitize
    configure_and_build "$folder" "${options[@]}" -DQCONFORM_SHADERS_FROM="$root/build" \
        -DQCONFORM_SANITIZE=ON -DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_FLAGS_DEBUG=-O1
fi
ctest --test-dir "$folder" --parallel "$(nproc)" --output-on-failure --no-tests=error \
    "${selection[@]}" "$@"
