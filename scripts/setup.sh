# shellcheck shell=bash
# What the other scripts share: installing what is missing, and building. Source it.
#
# Debian's packages are enough for everything but the cooperative matrix kernels. Where micromamba
# is installed, a newer glslang and lavapipe come from conda-forge into $cache, and those are built
# and tested too.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cache=${QCONFORM_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/qconform}
tools=$cache/tools

say() {
    printf '%s\n' "qconform: $*" >&2
}

fail() {
    say "$*"
    exit 2
}

have() {
    command -v "$1" >/dev/null
}

is_debian() {
    grep -qsx 'ID=debian' /etc/os-release
}

as_root() {
    if [ "$(id -u)" = 0 ]; then
        "$@"
    else
        sudo "$@"
    fi
}

# Installs those of the Debian packages that are missing. On other systems CMake names what it lacks.
need_packages() {
    is_debian || return 0
    local package missing=()
    for package in "$@"; do
        dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed ||
            missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    [ "$(id -u)" = 0 ] || have sudo || fail "as root, run: apt-get install ${missing[*]}"
    say "installing ${missing[*]}"
    as_root apt-get update -qq
    as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# need_conda PREFIX PACKAGE...: false where they cannot be had.
need_conda() {
    local prefix=$1 package action=create missing=()
    shift
    for package in "$@"; do
        compgen -G "$prefix/conda-meta/${package%%=*}-[0-9]*.json" >/dev/null || missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    have micromamba || return 1
    [ ! -d "$prefix/conda-meta" ] || action=install
    say "installing ${missing[*]} from conda-forge into $prefix"
    micromamba "$action" --yes --quiet --prefix "$prefix" --channel conda-forge "${missing[@]}"
}

need_build_tools() {
    need_packages gcc libc6-dev cmake ninja-build pkg-config glslang-tools spirv-tools spirv-headers \
        libvulkan-dev libvulkan-volk-dev libopenblas-dev libjansson-dev libpcre2-dev \
        mesa-vulkan-drivers
    if ! have cmake || ! have cc; then
        fail "install CMake 3.21 or later and a C compiler; CMake then names what else is missing"
    fi
    # The headers have a prefix of their own: beside spirv-tools they would hold back its version.
    if ! need_conda "$tools" glslang=16 spirv-tools libvulkan-headers ||
        ! need_conda "$tools/spirv-headers" spirv-headers; then
        say "no conda-forge tools (is micromamba installed?): using the system's glslang"
    fi
}

# Exports where the tests find their drivers, the validation layer and the tools.
need_test_tools() {
    need_build_tools
    need_packages g++ git libcmocka-dev vulkan-validationlayers chromium python3 python3-numpy \
        python3-junitparser python3-yaml libxnnpack-dev libpthreadpool-dev mandoc bash-completion \
        clang libclang-rt-dev chromium-driver python3-selenium libgemmlowp-dev libdnnl-dev
    need_packages python3-onnx libonnx-testdata firefox-esr python3-pypdf
    local arch
    arch=$(uname -m)
    export QCONFORM_LAVAPIPE=${QCONFORM_LAVAPIPE:-/usr/share/vulkan/icd.d/lvp_icd.$arch.json}
    export QCONFORM_SWIFTSHADER=${QCONFORM_SWIFTSHADER:-/usr/lib/chromium/vk_swiftshader_icd.json}
    if need_conda "$cache/lavapipe" mesa-lavapipe=26; then
        export QCONFORM_LAVAPIPE_26=$cache/lavapipe/share/vulkan/icd.d/lvp_icd.$arch.json
    fi
    # Debian's loader is too old to read a settings file.
    if need_conda "$cache/loader" libvulkan-loader; then
        export QCONFORM_NEW_LOADER=$cache/loader/lib/libvulkan.so.1
    fi
    # Debian has no ONNX Runtime. The example's baseline is for this version.
    if need_conda "$cache/onnxruntime" onnxruntime=1.24 onnx python=3.12; then
        export QCONFORM_ONNXRUNTIME_PYTHON=$cache/onnxruntime/bin/python3
    fi
    # Nor has it a driver for Firefox.
    if need_conda "$cache/geckodriver" geckodriver; then
        export QCONFORM_GECKODRIVER=$cache/geckodriver/bin/geckodriver
    fi
    if need_conda "$tools" vulkan-validation-layers actionlint; then
        # The layer needs its own libstdc++, even where a system driver loads that library first.
        mkdir -p "$cache/layer"
        ln -sf "$tools/lib/libstdc++.so.6" "$tools/lib/libVkLayer_khronos_validation.so" "$cache/layer"
        export LD_LIBRARY_PATH=$cache/layer${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
        export VK_ADD_LAYER_PATH=$tools/share/vulkan/explicit_layer.d
        export PATH=$tools/bin:$PATH
    fi
}

# configure_and_build FOLDER CMAKE-ARGUMENT...
configure_and_build() {
    local folder=$1 arguments=()
    shift
    [ ! -x "$tools/bin/glslang" ] || arguments+=("-DQCONFORM_TOOLS=$tools")
    # Debian's Python modules serve Debian's interpreter, which need not be the first on the path.
    ! is_debian || arguments+=(-DPython3_EXECUTABLE=/usr/bin/python3)
    ! have ninja || export CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja}
    say "building in $folder"
    # The tools are looked for anew, since newer ones may have come.
    cmake -S "$root" -B "$folder" --log-level=WARNING --no-warn-unused-cli \
        -UGLSLANG -UVULKAN_INCLUDE_DIR '-USPIRV_*' "${arguments[@]}" "$@" >&2
    if ! cmake --build "$folder" --parallel "$(nproc)" >"$folder/build.log" 2>&1; then
        tail -n 60 "$folder/build.log" >&2
        fail "the build failed; all of its output is in $folder/build.log"
    fi
}
