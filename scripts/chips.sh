# shellcheck shell=bash
# Mesa's hardware drivers without their hardware. Source it.
#
# Under a library from Debian's mesa-drm-shim, each lists a device and builds pipelines with its real
# compiler, but executes nothing. The packages come from a newer Debian into $cache, with their own C
# library, so the system's Mesa stays as it is.

# shellcheck source=scripts/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/setup.sh"

# Debian's stable release has Turnip and Honeykrisp for amd64 only in its backports. "trixie" has an
# older RADV and NVK, and "sid" the newest compilers.
mesa_suite=${QCONFORM_MESA_SUITE:-trixie-backports}

# The architecture, the driver's manifest, its shim, and the variables that choose the chip.
declare -A chips=(
    [polaris10]="amd64 radeon amdgpu AMDGPU_GPU_ID=polaris10"
    [navi10]="amd64 radeon amdgpu AMDGPU_GPU_ID=navi10"
    [navi21]="amd64 radeon amdgpu AMDGPU_GPU_ID=navi21"
    [navi31]="amd64 radeon amdgpu AMDGPU_GPU_ID=navi31"
    [gfx1201]="amd64 radeon amdgpu AMDGPU_GPU_ID=gfx1201"
    [a630]="amd64 freedreno freedreno FD_GPU_ID=630"
    [a660]="amd64 freedreno freedreno FD_GPU_ID=660"
    [a740]="amd64 freedreno freedreno FD_GPU_ID=740"
    [a750]="amd64 freedreno freedreno FD_GPU_ID=750"
    [turing]="amd64 nouveau nouveau NOUVEAU_CHIPSET=162"
    [ampere]="amd64 nouveau nouveau NOUVEAU_CHIPSET=172"
    [m1]="amd64 asahi asahi"
    [g52]="arm64 panfrost panfrost PAN_GPU_ID=7212 PAN_I_WANT_A_BROKEN_VULKAN_DRIVER=1 MESA_VK_VERSION_OVERRIDE=1.3"
    [v3d]="arm64 broadcom v3d"
    [powervr]="arm64 powervr_mesa powervr PVR_I_WANT_A_BROKEN_VULKAN_DRIVER=1"
)

# need_mesa ARCHITECTURE: sets $mesa to the folder. apt gets a state of its own. Each step is
# checked, since `set -e` does not hold where the caller tests the outcome.
need_mesa() {
    mesa=$cache/mesa-$mesa_suite-$1
    [ ! -e "$mesa/complete" ] || return 0
    is_debian || fail "the hardware drivers come from Debian's packages"
    need_packages debian-archive-keyring
    say "unpacking Mesa from Debian $mesa_suite ($1) into $mesa"
    rm -rf "$mesa"
    local state=$mesa/apt mirror suite package
    mkdir -p "$state/lists/partial" "$state/archives/partial"
    # shellcheck disable=SC2016
    mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' 'Created-By: Packages' |
        grep '/debian/$') || fail "apt's sources name no mirror of Debian"
    mirror=${mirror%%$'\n'*}
    for suite in "${mesa_suite%-backports}" "$mesa_suite"; do
        echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $suite main"
    done | uniq >"$state/sources.list"
    local apt=(apt-get -qq -o "APT::Architecture=$1" -o "APT::Architectures=$1"
        -o "APT::Sandbox::User=$(id -un)" -o "Dir::State=$state" -o Dir::State::status=/dev/null
        -o "Dir::Cache=$state" -o "Dir::Etc::SourceList=$state/sources.list"
        -o Dir::Etc::SourceParts=- -o Acquire::Languages=none)
    "${apt[@]}" update || fail "cannot read the packages of Debian $mesa_suite"
    "${apt[@]}" install --download-only --no-install-recommends -t "$mesa_suite" \
        mesa-vulkan-drivers mesa-drm-shim vulkan-validationlayers >/dev/null ||
        fail "cannot download Mesa from Debian $mesa_suite"
    for package in "$state"/archives/*.deb; do
        dpkg-deb --extract "$package" "$mesa" || fail "cannot unpack $package"
    done
    rm -rf "$state"
    touch "$mesa/complete"
}

# on_chip CHIP PROGRAM ARGUMENT...: runs the program where that chip's driver is the only one.
on_chip() {
    local architecture driver shim choice variables
    [ -n "${chips[$1]:-}" ] || fail "there is no chip $1. There are: $(chip_names)"
    read -r architecture driver shim choice <<<"${chips[$1]}"
    read -ra variables <<<"$choice"
    need_mesa "$architecture"

    local libraries loader own=() manifest
    if [ "$architecture" = amd64 ]; then
        libraries=$mesa/usr/lib/x86_64-linux-gnu
        loader=("$libraries/ld-linux-x86-64.so.2")
    else
        libraries=$mesa/usr/lib/aarch64-linux-gnu
        loader=(qemu-aarch64 "$libraries/ld-linux-aarch64.so.1")
        variables+=(QEMU_CPU=cortex-a72) # unlike an option, this reaches the workers
        own=("$cache"/sysroot-arm64/usr/lib/aarch64-linux-gnu{,/openblas-pthread})
    fi
    shim=$libraries/lib${shim}_noop_drm_shim.so
    if ! manifest=$(compgen -G "$mesa/usr/share/vulkan/icd.d/${driver}_icd*.json") ||
        [ ! -e "$shim" ]; then
        fail "Debian $mesa_suite cannot imitate $1: try QCONFORM_MESA_SUITE=sid"
    fi
    shift
    # Without the disk cache, every pipeline is really compiled. ACO checks its register allocation.
    env -u LD_LIBRARY_PATH -u VK_ADD_LAYER_PATH "${variables[@]}" NODEVICE_SELECT=1 \
        MESA_SHADER_CACHE_DISABLE=true ACO_DEBUG="${ACO_DEBUG-validatera}" \
        VK_DRIVER_FILES="$manifest" VK_LAYER_PATH="$mesa/usr/share/vulkan/explicit_layer.d" \
        "${loader[@]}" --library-path "$(IFS=: && echo "$libraries${own[*]:+:${own[*]}}")" \
        --preload "$shim" "$@"
}

chip_names() {
    printf '%s\n' "${!chips[@]}" | sort | paste -sd ' '
}
