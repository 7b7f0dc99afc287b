# shellcheck shell=bash disable=SC2154
# Part of scripts/package: Debian packages for the release that builds them. The viewer and fluence-mpi each have their
# own, so that the main one needs no graphics or MPI library.

# The packages of the libraries that a staged package links. dpkg-shlibdeps wants to be in a source tree.
linked_packages() {
    env -C "$debs" dpkg-shlibdeps -O -xfluence "$1"/usr/bin/* "${@:2}" 2>"$scratch/log" | sed 's/^shlibs:Depends=//' ||
        die "dpkg-shlibdeps failed: $(<"$scratch/log")"
}

# build_deb PACKAGE DEPENDS SUMMARY DESCRIPTION [FIELD...]
build_deb() {
    local root=$debs/debian/$1 size
    size=$(du -sk "$root/usr" | cut -f 1)
    mkdir -p "$root/DEBIAN"
    (cd "$root" && find usr -type f -print0 | sort -z | xargs -0 md5sum >DEBIAN/md5sums)
    printf '%s\n' "Package: $1" "Version: $version" "Architecture: $(dpkg --print-architecture)" \
        "Maintainer: ${DEBFULLNAME:-Fluence}${DEBEMAIL:+ <$DEBEMAIL>}" "Installed-Size: $size" "Depends: $2" "${@:5}" \
        "Section: graphics" "Priority: optional" "Description: $3" " $4" >"$root/DEBIAN/control"
    dpkg-deb --root-owner-group --build "$root" "$debs" >/dev/null
}

build_main_deb() {
    local root=$debs/debian/fluence depends
    install_components "$root/usr" program library development docs
    copy_cuda_licence "$root/usr/share/doc/fluence"
    patchelf --remove-rpath "$root/usr/bin/fluence" "$root/usr/lib/libfluence.so.$version"
    gzip -9n "$root/usr/share/man/man1/fluence.1"
    # Where Debian's zsh looks for the completions of packages.
    mv "$root"/usr/share/zsh/{site-functions,vendor-completions}

    mkdir "$root/DEBIAN"
    echo "activate-noawait ldconfig" >"$root/DEBIAN/triggers"
    echo "libfluence ${version%.*} fluence (>= $version), fluence (<< ${version%.*}.9999)" >"$root/DEBIAN/shlibs"
    depends=$(linked_packages "$root" "$root/usr/lib/libfluence.so.$version")
    build_deb fluence "$depends" "path tracer for glTF, on CUDA and the CPU" \
        "The headless program, and the C library with its headers." "Suggests: fluence-view, fluence-mpi"
}

# build_extra_deb PACKAGE COMPONENT SUMMARY DESCRIPTION [FIELD...]
build_extra_deb() {
    local root=$debs/debian/$1 depends
    install_components "$root/usr" "$2"
    [[ -e $root/usr/bin/$1 ]] || return 0
    patchelf --remove-rpath "$root/usr/bin/$1"
    mkdir -p "$root/DEBIAN"
    depends=$(linked_packages "$root")
    build_deb "$1" "fluence (= $version), $depends" "${@:3}"
}

package_deb() {
    local debs=$scratch/debs unpacked=$scratch/unpacked path
    mkdir -p "$debs/debian"
    echo "Source: fluence" >"$debs/debian/control"
    build_main_deb
    build_extra_deb fluence-view viewer "window for the Fluence path tracer" \
        "The program behind \"fluence view\"." "Recommends: fonts-dejavu-core"
    build_extra_deb fluence-mpi mpi "Fluence path tracer over MPI" \
        "Shares a batch or a frame among many GPUs and machines." "Recommends: openmpi-bin"

    dpkg-deb --extract "$debs"/fluence_*.deb "$unpacked"
    try "the Debian package" LD_LIBRARY_PATH="$unpacked/usr/lib" "$unpacked/usr/bin/fluence" render \
        "$unpacked/usr/$example" --device cpu --res 64x36 --spp 1 -o a.png
    for path in "$debs"/*.deb; do
        keep "$path"
    done
}
