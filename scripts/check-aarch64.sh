#!/usr/bin/env bash
# Cross-builds for aarch64 in build-aarch64/, packages included. Under qemu-user, the unit tests
# must pass, and the cases' names, data and accepted ranges must equal this machine's.
#
#   scripts/check-aarch64.sh [EVERY]
#
# Data and ranges are compared for all of smoke and for every EVERYth case of standard (default 20).
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

every=${1:-20}
folder=$root/build-aarch64
sysroot=$cache/sysroot-arm64
arm64_packages=(libc6 libgcc-s1 libgfortran5 libopenblas0-pthread libopenblas-pthread-dev
    libjansson4 libjansson-dev libpcre2-8-0 libpcre2-dev libcmocka0 libcmocka-dev
    libvulkan1 libvulkan-dev libvulkan-volk-dev spirv-headers)

# apt gets a state of its own, so this machine's architectures and packages stay as they are.
make_sysroot() {
    [ "$(cat "$sysroot/packages.txt" 2>/dev/null)" != "${arm64_packages[*]}" ] || return 0
    say "unpacking Debian's arm64 libraries into $sysroot"
    rm -rf "$sysroot"
    local state=$sysroot/apt package
    mkdir -p "$state/lists/partial"
    local apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64
        -o "APT::Sandbox::User=$(id -un)" -o "Dir::State=$state" -o Dir::State::status=/dev/null
        -o "Dir::Cache=$state")
    "${apt[@]}" update
    (cd "$state" && "${apt[@]}" download "${arm64_packages[@]}")
    for package in "$state"/*.deb; do
        dpkg-deb --extract "$package" "$sysroot"
    done
    rm -rf "$state"
    echo "${arm64_packages[*]}" >"$sysroot/packages.txt"
}

emulated() {
    qemu-aarch64 -cpu cortex-a72 -L "$sysroot" \
        -E "LD_LIBRARY_PATH=$sysroot/usr/lib/aarch64-linux-gnu/openblas-pthread" "$@"
}

# same_output PROGRAM ARGUMENT...: PROGRAM is a path within a build folder.
same_output() {
    local program=$1
    shift
    local native=$folder/native-$1.txt other=$folder/aarch64-$1.txt
    "$root/build/$program" "$@" >"$native"
    emulated "$folder/$program" "$@" >"$other"
    [ -s "$native" ] || fail "$program $* printed nothing"
    if ! cmp -s "$native" "$other"; then
        diff "$native" "$other" | head -n 20 >&2 || true
        fail "$program $* differs on aarch64"
    fi
    say "$program $*: $(wc -l <"$native") lines, the same on aarch64"
}

is_debian || fail "this check takes its compiler and libraries from Debian"
need_test_tools
need_packages gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user
make_sysroot

configure_and_build "$root/build" -DQCONFORM_TESTS=ON
configure_and_build "$folder" --toolchain "$root/cmake/toolchains/aarch64-linux-gnu.cmake" \
    -DQCONFORM_SYSROOT="$sysroot" -DQCONFORM_SHADERS_FROM="$root/build" -DQCONFORM_WERROR=ON
# Three tests need a Vulkan driver, and the sysroot has none. Three walk through the suites' data and
# ranges, which takes minutes here, and those are compared below.
ctest --test-dir "$folder" --label-regex unit --label-exclude long \
    --exclude-regex '^(executor|backend_memory|stale_memory|data|memory|range_width)_test$' \
    --parallel "$(nproc)" --output-on-failure --no-tests=error

same_output tests/cases/fingerprint standard "$every" &
same_output qconform list --suite full
same_output tests/cases/fingerprint smoke
wait $!

(cd "$folder" && cpack >cpack.log)
say "aarch64 packages: $(echo "$folder"/qconform*.deb "$folder"/qconform*.tar.gz)"
