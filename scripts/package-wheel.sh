# shellcheck shell=bash disable=SC2154
# Part of scripts/package: a manylinux wheel round the library that is already built.

package_wheel() {
    local tools=$build_dir/wheel-tools stage=$scratch/wheel pip_options=(--quiet --disable-pip-version-check)
    [[ -x $tools/bin/pip ]] || python3 -m venv "$tools"
    "$tools/bin/pip" install "${pip_options[@]}" 'auditwheel>=6' 'patchelf>=0.17'

    install_components "$stage" library
    libraries_of "$build_dir/libfluence.so" | copy_licences "$stage/licenses"
    copy_cuda_licence "$stage/licenses"
    SKBUILD_WHEEL_CMAKE=false SKBUILD_WHEEL_PLATLIB=true \
        SKBUILD_WHEEL_FORCE_INCLUDE="$stage/lib/libfluence.so.$version=fluence/libfluence.so;$stage/licenses=fluence/licenses" \
        "$tools/bin/pip" wheel "${pip_options[@]}" --no-deps --wheel-dir "$stage/plain" .
    # It copies in the library's dependencies, under names of their own so that they cannot clash with other packages'.
    try auditwheel PATH="$tools/bin:$PATH" auditwheel repair --wheel-dir "$stage" "$stage"/plain/*.whl

    python3 -m venv --without-pip "$stage/trial"
    "$tools/bin/pip" --python "$stage/trial/bin/python" install "${pip_options[@]}" "$stage"/*.whl
    try "the wheel" "$stage/trial/bin/python" -c "
import fluence
triangle = fluence.Mesh([[0, 0, 0], [1, 0, 0], [0, 1, 0]])
assert 0 < fluence.render(triangle, device='cpu', res=(64, 36), spp=1, transparent=True, out='a.exr').alpha.mean() < 1"
    keep "$stage"/*.whl
}
