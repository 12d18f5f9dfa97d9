#!/usr/bin/env bash
# Builds reproducers for Windows with mingw-w64, and runs them under wine on Debian's lavapipe.
# Run scripts/test.sh first: they are written by that build.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

is_debian || fail "this check takes its compiler and wine from Debian"
need_packages gcc-mingw-w64-x86-64-win32 wine wine64 xvfb xauth mesa-vulkan-drivers libvulkan-dev
# wine's Vulkan needs a display.
[ -n "${DISPLAY-}" ] || exec xvfb-run --auto-servernum "$0"

work=$(mktemp -d)
export WINEPREFIX=$work/wine WINEDEBUG=-all WINEDLLOVERRIDES=mscoree,mshtml=
export VK_DRIVER_FILES=/usr/share/vulkan/icd.d/lvp_icd.x86_64.json
trap 'wineserver --kill || true; rm -rf "$work"' EXIT
cd "$work"
mkdir include
ln -s /usr/include/{vulkan,vk_video} include

# build CASE [SOURCE...]: the sources may stand in for functions of Vulkan.
build() {
    local case=$1
    shift
    "$root/build/tests/repro/export_cases" "$case" >/dev/null
    x86_64-w64-mingw32-gcc -Wall -Wextra -Werror -Iinclude "$case/repro.c" "$@" -o "$case/repro.exe" \
        /usr/lib/x86_64-linux-gnu/wine/x86_64-windows/vulkan-1.dll
}

# expect CODE TEXT CASE [ARGUMENT...]
expect() {
    local wanted=$1 text=$2 case=$3 code=0
    shift 3
    wine "$case/repro.exe" "$@" >output 2>&1 || code=$?
    if [ "$code" != "$wanted" ] || ! grep -qF "$text" output; then
        cat output >&2
        fail "$case: expected exit code $wanted and \"$text\", and got $code"
    fi
    say "$case: $(tail -n 1 output)"
}

dot=probe.dot-s-packed.n64x64k1
for case in $dot conv.im2col-dot.4c-4c.mb1ic8ih6oc8kh3 dequantize.image.4c-texels.3x6x11x8.f16; do
    build "$case"
    expect 0 "NO FAULT" "$case" --runs 2
done
expect 2 "CANNOT RUN" $dot "no such gpu"
EXPORT_OPTION=fault=sdot-unsigned build $dot
expect 1 "wrong in output" $dot
build $dot "$root/tests/repro/bad_driver.c"
BAD_DRIVER_DOES=segfault expect 1 "crashed" $dot
BAD_DRIVER_DOES="exit" expect 1 "exit(0)" $dot
BAD_DRIVER_DOES=hang expect 1 "hung" $dot --timeout 10
