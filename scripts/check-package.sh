#!/usr/bin/env bash
# Builds the last commit from a git URL with Debian's own tools, installs and packages it, and
# deletes that checkout. Then a third of smoke each must pass from the installation, the .deb and
# the tarball, and the example backends must work from the .deb's files.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

is_debian || fail "this check builds a Debian package"
need_packages git dpkg-dev file make libxnnpack-dev libpthreadpool-dev
need_test_tools

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

quietly() {
    "$@" >"$work/log" 2>&1 || {
        tail -n 60 "$work/log" >&2
        fail "this failed: $*"
    }
}

build_and_package() {
    say "building $(git -C "$root" rev-parse --short HEAD) from file://$root"
    quietly git clone "file://$root" checkout
    quietly env PATH=/usr/bin:/bin \
        cmake -S checkout -B checkout/build -G Ninja -DQCONFORM_TESTS=OFF -DQCONFORM_WERROR=ON
    quietly cmake --build checkout/build
    quietly cmake --install checkout/build --prefix "$work/installed"
    quietly cpack --config checkout/build/CPackConfig.cmake -B "$work/packages"
    rm -rf checkout packages/_CPack_Packages
}

check_dependencies() {
    local package=$1 depends name
    depends=$(dpkg-deb --field "$package" Depends)
    say "the package depends on $depends"
    for name in libc6 libjansson4 libopenblas0 libpcre2-8-0 libvulkan1; do
        [[ $depends == *"$name"* ]] || fail "the package does not depend on $name"
    done
    quietly apt-get install --simulate "$package"
}

smoke_from() {
    say "part $2 of smoke from $1"
    "$1/bin/qconform" --version
    "$1/bin/qconform" run --suite smoke --shard "$2/3" --driver "$QCONFORM_LAVAPIPE" --out "out$2"
}

build_example() {
    local prefix=$1 name=$2
    say "the $name example"
    quietly cmake -S "$prefix/share/qconform/examples/$name" -B "$name" \
        -DCMAKE_PREFIX_PATH="$prefix"
    quietly cmake --build "$name"
}

check_example() {
    local prefix=$1 name=$2
    build_example "$prefix" "$name"
    QCONFORM=$prefix/bin/qconform PLUGIN=$work/$name/lib${name}_backend.so \
        PYTHONPATH=$root/tests/e2e:$root/tests/plugins \
        /usr/bin/python3 -B -m runner "${name}_example_test"
}

# For an example that the long tests take through all of `standard`. Options of `run` may follow.
smoke_example() {
    local prefix=$1 name=$2
    build_example "$prefix" "$name"
    "$prefix/bin/qconform" run --suite smoke --backend "$work/$name/lib${name}_backend.so" \
        --out "$name-out" "${@:3}"
}

check_python_example() {
    say "the onnxruntime example"
    local example=$1/share/qconform/examples/onnxruntime
    QCONFORM_PYTHON=$QCONFORM_ONNXRUNTIME_PYTHON "$1/bin/qconform" run --suite smoke \
        --backend "$example/backend.py" --baseline "$example/baseline.csv" --out python-out
}

build_and_package
check_dependencies "$work"/packages/*.deb
dpkg-deb --extract packages/*.deb deb
mkdir tarball
tar -xzf packages/*.tar.gz -C tarball --strip-components 1

smoke_from installed 1
smoke_from deb/usr 2
smoke_from tarball 3
check_python_example "$work/deb/usr"
check_example "$work/deb/usr" vulkan
check_example "$work/deb/usr" xnnpack
smoke_example "$work/deb/usr" gemmlowp
# Its baseline is for that one instruction set.
if grep -qw avx2 /proc/cpuinfo; then
    ONEDNN_MAX_CPU_ISA=AVX2 smoke_example "$work/deb/usr" onednn \
        --baseline "$work/deb/usr/share/qconform/examples/onednn/baselines"
fi
