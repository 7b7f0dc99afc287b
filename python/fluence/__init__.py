"""Fluence path-traces glTF, on CUDA or the CPU, to NumPy arrays.

frame = fluence.render("model.glb", spp=64)
"""

from __future__ import annotations

from ._calls import FluenceError, FluenceWarning, decode
from ._native import LAYER_BITS, library
from ._options import FrameOptions, Given, RendererOptions, RenderOptions, SceneOptions, frame_struct
from .renderer import Renderer

# A GPU takes a quarter of a second to start. So until a Renderer is made, nothing is imported that can wait for then:
# not NumPy, not threading and not typing.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from typing_extensions import Unpack

    from ._job import Progress
    from ._values import StrPath
    from .arrays import Material, Mesh, Texture
    from .camera import Camera
    from .frame import Frame, Stats, TracedCamera, Views
    from .hardware import Device, devices
    from .scene import Scene, Source
    from .sky import Sky
else:
    _LATER = {
        "_job": "Progress",
        "arrays": "Material Mesh Texture",
        "camera": "Camera",
        "frame": "Frame Stats TracedCamera Views",
        "hardware": "Device devices",
        "scene": "Scene",
        "sky": "Sky",
    }

    def __getattr__(name: str) -> object:
        import importlib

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
    of_device = Given(options, RenderOptions).only(RendererOptions)
    # The renderer comes first, so that the GPU starts while the scene loads.
    with Renderer(**of_device) as renderer:
        from collections.abc import Iterable

        from .scene import Scene

        if isinstance(layers := options.get("layers"), Iterable) and not isinstance(layers, str):
            options["layers"] = list(layers)  # They are read twice.
        given = Given(options, RenderOptions)
        loading = given.only(SceneOptions)
        if isinstance(source, Scene) and (unused := loading.keys() - of_device.keys()):
            raise TypeError(f"the scene is loaded already; give {', '.join(sorted(unused))} to fluence.Scene")
        if frame_struct(given).layers & LAYER_BITS["uv"]:
            loading["keep_uvs"] = True
        scene = source if isinstance(source, Scene) else Scene(source, **loading)
        return renderer.render(scene, camera, out=out, **given.only(FrameOptions))
