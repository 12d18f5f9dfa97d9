#!/usr/bin/env bash
# Tries the last commit as a new user would, in two copies of a bare Debian 12 root. In the first,
# the README's two commands must work. In the second, the .deb that the first built must bring all
# that it needs: `fuzz` must lead to a reproducer of one of Debian's lavapipe's faults, and a planted
# bug must turn the gate red in the Vulkan example, and in the Python backend of the manual.
#
#   sudo scripts/check-bare.sh [MIRROR]
#
# It downloads and builds everything, so CI leaves it out. Run it before a release.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

[ "$(id -u)" = 0 ] || fail "debootstrap and chroot need root"
need_packages debootstrap git
work=$(mktemp -d -p /var/tmp)
trap 'rm -rf --one-file-system "$work"' EXIT

# inside ROOT: runs the script on standard input there, with a /proc and terminals of its own.
inside() {
    cat <(echo 'mount -t devpts -o newinstance,ptmxmode=666 devpts /dev/pts') - >"$1/root/steps.sh"
    unshare --mount --mount-proc="$1/proc" chroot "$1" \
        env -i HOME=/root PATH=/usr/sbin:/usr/bin:/sbin:/bin DEBIAN_FRONTEND=noninteractive \
        bash -eux /root/steps.sh </dev/null
}

say "making a bare root in $work"
debootstrap --variant=minbase bookworm "$work/source" "$@" >/dev/null
cp /etc/hosts "$work/source/etc/hosts"
cp -a "$work/source" "$work/package"
git clone --quiet "file://$root" "$work/source/root/qconform"

inside "$work/source" <<'STEPS'
cd ~/qconform
scripts/run.sh
test -s qconform-out/index.html
apt-get install -y -qq --no-install-recommends dpkg-dev file >/dev/null
cd build && cpack -G DEB
STEPS

cp "$work"/source/root/qconform/build/*.deb "$work/package/root"
inside "$work/package" <<'STEPS'
cd
apt-get update -qq
apt-get install -y -qq ./qconform_*.deb >/dev/null
qconform run --suite smoke
test -s qconform-out/index.html

apt-get install -y -qq --no-install-recommends \
    cmake make gcc libc6-dev libvulkan-dev glslang-tools >/dev/null
cp -r /usr/share/qconform/examples/vulkan mine && cd mine
cmake -S . -B build && cmake --build build
qconform run --backend build/libvulkan_backend.so --suite smoke
sed -i 's/roundEven(/trunc(/' conv.comp && cmake --build build
code=0
qconform run --backend build/libvulkan_backend.so --suite smoke || code=$?
test "$code" = 1

cd
code=0
qconform fuzz --seconds 60 || code=$?
test "$code" = 1
cd qconform-fuzz/faults/1 && cc repro.c -o repro -lvulkan
code=0
./repro || code=$?
test "$code" = 1

cd
apt-get install -y -qq --no-install-recommends python3-numpy >/dev/null
awk '/^```$/ && inside { exit } inside; /^```python$/ { inside = 1 }' \
    /usr/share/doc/qconform/docs/python.md >mine.py
qconform run --backend mine.py --suite smoke
sed -i 's/numpy.rint(/numpy.trunc(/' mine.py
code=0
qconform run --backend mine.py --suite smoke || code=$?
test "$code" = 1
STEPS

inside "$work/source" <<'STEPS'
cd ~/qconform
scripts/test.sh
STEPS
say "the bare trial passed"
