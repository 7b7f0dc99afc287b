"""Cameras as they are asked for."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from . import _native
from ._options import Given
from ._values import StrPath, choice, name_or_index, number, numbers, positive, text, whole

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


@dataclass(frozen=True, kw_only=True, eq=False)
class Camera:
    """Changes to one of the scene's cameras, or to its automatic framing."""

    name: str | int | None = None
    eye: ArrayLike | None = None
    look_at: ArrayLike | None = None
    fovy: float | None = None  # The full vertical angle, in degrees.
    ortho_height: float | None = None  # In its place: an orthographic view, this many scene units high.
    pose: ArrayLike | None = None  # Camera to world, 3x4 or 4x4.
    axes: Literal["opengl", "opencv"] = "opengl"  # The camera's own, in `pose`.
    intrinsics: ArrayLike | None = None  # fx, fy, cx, cy, in pixels from the top left corner.
    lens: StrPath | None = None  # "pinhole", "thin", a shipped lens or a lens file.
    aperture: float | None = None
    focus: float | None = None
    f_stop: float | None = None
    blades: int | None = None
    units_per_meter: float | None = None


def _pose(name: str, value: ArrayLike) -> tuple[tuple[float, ...], ...]:
    from ._ndarrays import affine, array

    return tuple(map(tuple, affine(name, array(name, value, float, (3, 4), (4, 4))).tolist()))


def camera_struct(camera: Camera) -> Any:
    if not isinstance(camera, Camera):
        raise TypeError(f"a camera must be a fluence.Camera, not {type(camera).__name__}")
    given = Given({name: getattr(camera, name) for name in Camera.__annotations__}, Camera)
    options = _native.CameraOptions(
        name=given.read("name", name_or_index, default=None),
        has_eye="eye" in given,
        eye=given.read("eye", numbers, 3, default=()),
        has_look_at="look_at" in given,
        look_at=given.read("look_at", numbers, 3, default=()),
        fovy=given.read("fovy", positive),
        ortho_height=given.read("ortho_height", positive),
        has_pose="pose" in given,
        pose=given.read("pose", _pose, default=()),
        axes=given.read("axes", choice, "axes"),
        intrinsics=given.read("intrinsics", numbers, 4, default=()),
        aperture=given.read("aperture", number),
        focus=given.read("focus", positive),
        f_stop=given.read("f_stop", positive),
        has_blades="blades" in given,
        blades=given.read("blades", whole, 0),
        units_per_meter=given.read("units_per_meter", positive),
    )
    if camera.lens in ("pinhole", "thin"):
        options.lens = given.read("lens", choice, "lens")
    elif camera.lens is not None:
        options.lens, options.lens_file = _native.ENUMS["lens"]["real"], given.read("lens", text)
    return options
