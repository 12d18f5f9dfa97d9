#!/bin/sh
# For `git bisect run`, in a driver's or a backend's checkout:
#
#     git bisect start BAD GOOD
#     git bisect run /path/to/bisect.sh 'ninja -C build' --driver build/icd.json CASE...
#
# The first argument builds the commit, and the rest go to `qconform run`. A commit that does not
# build, or on which nothing can run, is skipped and not blamed.
set -u

skip=125
abort=128

if [ $# -lt 2 ] || ! command -v qconform >/dev/null; then
    echo "usage: $0 BUILD-COMMAND RUN-ARGUMENT...  (with qconform on the PATH)" >&2
    exit $abort
fi
sh -c "$1" || exit $skip
shift

out=$(mktemp -d) || exit $abort
trap 'rm -rf "$out"' EXIT
qconform run --max-fails 1 --out "$out" "$@"
case $? in
    0) exit 0 ;;
    1) exit 1 ;;
    2) exit $skip ;;
    *) exit $abort ;;
esac
