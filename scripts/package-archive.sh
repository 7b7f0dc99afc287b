# shellcheck shell=bash disable=SC2154
# Part of scripts/package: an archive whose program needs only glibc and, for the GPU, the NVIDIA driver; and a second
# with Open Image Denoise, which unpacks into the same folder.

cxx_runtime='^lib(stdc\+\+|gcc_s)\.so'

# The viewer takes X11, OpenGL and fonts from the system, and fluence-mpi takes MPI.
archive_libraries() {
    libraries_of "$build_dir/libfluence.so"
    libraries_of "$build_dir/fluence" | grep -v '^libfluence'
    [[ ! -e $stage/bin/fluence-view ]] || libraries_of "$build_dir/fluence-view" | grep -E '^lib(glfw|stb)\.so'
}

# RPATH, not RUNPATH: it wins over the LD_LIBRARY_PATH that conda and cluster modules set.
set_rpath() {
    patchelf --force-rpath --set-rpath "$@"
}

# Only bin/fluence looks in lib/runtime: a graphics driver, MPI or a user's program may need a newer C++ runtime.
bundle_libraries() {
    local library path folder
    archive_libraries | sort -u >"$scratch/libraries"
    while read -r library path; do
        folder=$stage/lib
        [[ ! $library =~ $cxx_runtime ]] || folder+=/runtime
        install -D -m 644 "$path" "$folder/$library"
        set_rpath "\$ORIGIN" "$folder/$library"
    done <"$scratch/libraries"
    for path in "$stage"/bin/*; do
        set_rpath "\$ORIGIN/../lib" "$path"
    done
    set_rpath "\$ORIGIN/../lib:\$ORIGIN/../lib/runtime" "$stage/bin/fluence"

    copy_licences "$stage/licenses" <"$scratch/libraries"
    copy_cuda_licence "$stage/licenses"
    [[ ! -e $stage/bin/fluence-view ]] || cp /usr/share/doc/libimgui-dev/copyright "$stage/licenses/dear-imgui.txt"
}

# pack FILE PARENT: also unpacks it into $moved.
pack() {
    tar -czf "$1" -C "$2" --owner 0 --group 0 --sort name "$name"
    mkdir -p "$moved"
    tar -xf "$1" -C "$moved" --strip-components 1
}

# check_self_contained FILE [PATTERN OF LIBRARIES THAT MAY BE ELSEWHERE]
check_self_contained() {
    local strays
    strays=$(libraries_of "$1" | grep -vF " $moved/" | grep -Ev "${2:-^$}" || true)
    [[ -z $strays ]] || die "${1##*/} uses libraries from outside the archive: $strays"
}

# Its libraries need TBB, which the first archive holds for Embree.
package_denoiser() {
    local part=$scratch/denoiser/$name path
    mkdir -p "$part"/{lib,licenses/open-image-denoise}
    cp -P "$denoiser_dir"/lib/libOpenImageDenoise*.so.* "$part/lib/"
    cp "$denoiser_dir"/share/doc/OpenImageDenoise/*.txt "$part/licenses/open-image-denoise/"
    pack "$scratch/$name-denoiser.tar.gz" "$scratch/denoiser"
    for path in "$moved"/lib/libOpenImageDenoise*; do
        check_self_contained "$path" "$cxx_runtime"
    done
    try_program "the denoiser" "$moved" --denoise
    keep "$scratch/$name-denoiser.tar.gz"
}

package_archive() {
    local name stage moved=$scratch/moved path oldest_glibc
    name=fluence-$version-linux-$(uname -m)
    stage=$scratch/$name
    install_components "$stage" program library development docs viewer mpi
    bundle_libraries
    pack "$scratch/$name.tar.gz" "$scratch"
    rm -r "$stage"

    check_self_contained "$moved/bin/fluence"
    try_program "the archive" "$moved"
    for path in "$moved"/bin/fluence-*; do
        [[ ! -e $path || $(ldd "$path") != *"not found"* ]] || die "${path##*/} lacks a library: $(ldd "$path")"
    done
    cc "$moved/share/doc/fluence/examples/turntable.c" -I "$moved/include" -L "$moved/lib" -lfluence -lm \
        -Wl,-rpath,"$moved/lib" -o "$scratch/turntable"
    try "the archive's library" "$scratch/turntable" "$moved/$example" views
    keep "$scratch/$name.tar.gz"
    oldest_glibc=$(objdump -p "$moved"/bin/* "$moved"/lib/{,runtime/}*.so* | grep -o 'GLIBC_[0-9][0-9.]*' | sort -V |
        tail -n 1)
    echo "It needs glibc ${oldest_glibc#GLIBC_} or later"

    if [[ -e $denoiser_dir/lib/libOpenImageDenoise.so.2 ]]; then
        package_denoiser
    else
        echo "warning: Open Image Denoise is not installed, so there is no archive of it; see docs/denoising.md" >&2
    fi
}
