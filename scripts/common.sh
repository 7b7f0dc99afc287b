# shellcheck shell=bash
# Sourced by the other scripts, which then run in the repository's root.
set -euo pipefail

# Relative paths in the environment are the caller's.
[[ -z ${FLUENCE_BUILD_DIR:-} ]] || FLUENCE_BUILD_DIR=$(realpath -m -- "$FLUENCE_BUILD_DIR")
[[ -z ${OPTIX_ROOT:-} ]] || OPTIX_ROOT=$(realpath -m -- "$OPTIX_ROOT")
cd -- "$(dirname -- "${BASH_SOURCE[0]}")/.."
build_dir=${FLUENCE_BUILD_DIR:-$PWD/build}
denoiser_dir=$PWD/build-denoiser

# NVIDIA's installer does not put nvcc on the PATH.
PATH=$PATH:/usr/local/cuda/bin

die() {
    echo "error: $*" >&2
    exit 1
}

has() {
    command -v "$1" >/dev/null
}

# Installs those of the named Debian packages that are missing. Other systems bring their own.
install_packages() {
    has apt-get || return 0
    local package missing=() as_root=()
    for package; do
        [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    if ((EUID != 0)); then
        has sudo || die "there is no sudo here; as root, run: apt-get install ${missing[*]}"
        as_root=(sudo)
    fi
    echo "Installing ${missing[*]}"
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${missing[@]}"
}

# The GPU architectures that nvcc knows, oldest first: 75, 80, ...
known_architectures() {
    nvcc --list-gpu-code | sed -n 's/^sm_\([0-9]*\)$/\1/p' | sort -n
}

# The first card's architecture, or for a card newer than nvcc the newest that it knows. Empty without a card.
local_architecture() {
    local card
    card=$(nvidia-smi --id=0 --query-gpu=compute_cap --format=csv,noheader 2>/dev/null) || return 0
    known_architectures | awk -v card="${card/./}" '$1 <= card + 0' | tail -n 1
}

# Open Image Denoise, where micromamba can bring it. Without its dependencies: the program already loads Debian's TBB
# for Embree, and a process has room for only one.
install_denoiser() {
    [[ ! -e $denoiser_dir/lib/libOpenImageDenoise.so.2 && ${FLUENCE_DENOISER:-ON} != OFF ]] || return 0
    has micromamba || return 0
    install_packages libtbb12
    echo "Installing Open Image Denoise in $denoiser_dir"
    rm -rf "$denoiser_dir"
    micromamba create --quiet --yes --no-deps --prefix "$denoiser_dir" --override-channels --channel conda-forge \
        'openimagedenoise=2.*' || echo "warning: Open Image Denoise was not installed; see docs/denoising.md" >&2
}

# configure [CMAKE OPTION...]
configure() {
    install_packages build-essential cmake ninja-build pkgconf libcmocka-dev libdeflate-dev libdraco-dev \
        libembree-dev libjansson-dev libjpeg-dev libmeshoptimizer-dev libopenexr-dev libspng-dev libstb-dev \
        libturbojpeg0-dev libwebp-dev libxxhash-dev zlib1g-dev libfontconfig-dev libgl-dev libglfw3-dev libimgui-dev \
        libopenmpi-dev python3
    install_denoiser

    local options=() cache=$build_dir/CMakeCache.txt architectures
    [[ -f $cache ]] || options+=(-G Ninja)
    [[ -z ${OPTIX_ROOT:-} ]] || options+=("-DOPTIX_ROOT=$OPTIX_ROOT")
    if has nvcc; then
        architectures=${FLUENCE_CUDA_ARCHITECTURES:-$(local_architecture)}
        [[ -z $architectures ]] || options+=("-DCMAKE_CUDA_ARCHITECTURES=${architectures//[ ,]/;}")
        # CUDA may have been installed since this folder was first configured.
        if grep -qs '^CMAKE_CUDA_COMPILER:.*NOTFOUND' "$cache"; then
            options+=(-U CMAKE_CUDA_COMPILER)
        fi
    fi
    cmake -S . -B "$build_dir" "${options[@]}" "$@"
}

is_cuda_build() {
    grep -q '\.cu"' "$build_dir/compile_commands.json"
}

# build TARGET...
build() {
    cmake --build "$build_dir" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" --target "$@"
}
