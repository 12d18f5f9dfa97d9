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
case ${1:-} in
--long)
    selection=(--label-regex long)
    shift
    ;;
--sanitize)
    folder=$root/build-sanitize
    options+=(-DQCONFORM_SANITIZE=ON -DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_FLAGS_DEBUG=-O1)
    shift
    ;;
esac

need_test_tools
configure_and_build "$folder" "${options[@]}"
ctest --test-dir "$folder" --parallel "$(nproc)" --output-on-failure --no-tests=error \
    "${selection[@]}" "$@"
