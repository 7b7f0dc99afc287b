"""Fluence path-traces glTF, on CUDA or the CPU, to NumPy arrays.

frame = fluence.render("model.glb", spp=64)
"""

from __future__ import annotations

import importlib
from collections.abc import Iterable
from typing import TYPE_CHECKING

from ._calls import FluenceError, FluenceWarning, decode
from ._native import LAYER_BITS, library
from ._options import FrameOptions, Given, Progress, RendererOptions, RenderOptions, SceneOptions, frame_struct
from ._values import StrPath
from .renderer import Device, Renderer, devices
from .scene import Scene
from .sky import Sky

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from .arrays import Material, Mesh, Texture
    from .camera import Camera
    from .frame import Frame, Stats, TracedCamera, Views
    from .scene import Source
else:
    # These need NumPy or dataclasses, whose import can wait until the device is starting and the scene is loading.
    _LATER = {"arrays": "Material Mesh Texture", "camera": "Camera", "frame": "Frame Stats TracedCamera Views"}

    def __getattr__(name: str) -> object:
        for module, names in _LATER.items():
            if name in names.split():
                return getattr(importlib.import_module(f".{module}", __name__), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


__all__ = [
    "Camera",
    "Device",
    "FluenceError",
    "FluenceWarning",
    "Frame",
    "Material",
    "Mesh",
    "Progress",
    "Renderer",
    "Scene",
    "Sky",
    "Stats",
    "Texture",
    "TracedCamera",
    "Views",
    "devices",
    "render",
]
__version__ = decode(library.fluence_version())


def render(
    source: Source | Scene,
    /,
    camera: Camera | None = None,
    *,
    out: StrPath | Iterable[StrPath] | None = None,
    **options: Unpack[RenderOptions],
) -> Frame:
    """Loads a scene and renders one frame of it. For more than one, keep a Scene and a Renderer."""
    if isinstance(layers := options.get("layers"), Iterable) and not isinstance(layers, str):
        options["layers"] = list(layers)  # They are read twice.
    given = Given(options, RenderOptions)
    loading, frame = given.only(SceneOptions), given.only(FrameOptions)
    if isinstance(source, Scene) and (unused := loading.keys() - RendererOptions.__annotations__.keys()):
        raise TypeError(f"the scene is loaded already; give {', '.join(sorted(unused))} to fluence.Scene")
    if frame_struct(given).layers & LAYER_BITS["uv"]:
        loading["keep_uvs"] = True
    # The renderer comes first, so that the GPU starts while the scene loads.
    with Renderer(**given.only(RendererOptions)) as renderer:
        scene = source if isinstance(source, Scene) else Scene(source, **loading)
        return renderer.render(scene, camera, out=out, **frame)
