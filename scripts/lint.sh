#!/usr/bin/env bash
# The formatters, linters and type checkers, on all the code. Run scripts/test.sh first: clang-tidy
# reads that build's commands.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"
cd "$root"

need_packages git clang-format clang-tidy shellcheck flake8 mypy node-typescript eslint

# each PATTERN... -- COMMAND...: runs the command on the tracked files that match.
each() {
    local patterns=()
    while [ "$1" != -- ]; do
        patterns+=("$1")
        shift
    done
    shift
    say "$1"
    git ls-files -z -- "${patterns[@]}" | xargs -0 --no-run-if-empty --max-procs "$(nproc)" \
        --max-args "${batch:-1000}" "$@"
}

each '*.[ch]' '*.cpp' '*.comp' '*.glsl' -- clang-format --dry-run --Werror
each '*.sh' .ci/run -- shellcheck --external-sources
each '*.py' -- flake8 --max-line-length 100
each '*.py' ':!tests' -- mypy --strict --ignore-missing-imports --cache-dir build/mypy
each 'reports/*/jsconfig.json' -- tsc --checkJs --project
NODE_PATH=/usr/share/nodejs each '*.js' -- eslint --format unix
# One file a run: clang-tidy 14 carries state from one to the next, and reports false va_list faults.
batch=1 each '*.c' -- clang-tidy -p build --quiet
