"""A loaded scene."""

from __future__ import annotations

import os
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ._beside import importing, meanwhile
from ._block import doubles
from ._calls import Call, Handle, decode
from ._native import library
from ._options import Given, SceneOptions, scene_struct
from ._values import StrPath, text
from .sky import Sky

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray
    from typing_extensions import Self, Unpack

    from .arrays import Mesh

    Source = StrPath | bytes | bytearray | memoryview | Mesh | Iterable[Mesh]


def _load(call: Call, source: Source, options: Any) -> int:
    if isinstance(source, (str, os.PathLike)):
        return int(call.check(library.fluence_scene_load, text("the scene", source), options))
    if isinstance(source, (bytes, bytearray, memoryview)):
        contents = bytes(source)
        return int(call.check(library.fluence_scene_from_memory, contents, len(contents), None, options))
    from .arrays import Packed

    packed = Packed(list(source) if isinstance(source, Iterable) else [source])
    return int(call.check(library.fluence_scene_from_arrays, packed.struct, options))


class Scene:
    """From a .gltf, .glb or scene JSON file, from the bytes of a glTF, or from meshes.

    It never changes, so any number of renderers and threads may share it.
    """

    def __init__(self, source: Source, /, **options: Unpack[SceneOptions]) -> None:
        given = Given(options, SceneOptions)
        struct, call = scene_struct(given), Call(given.switch("strict"))
        sky = env._handle if isinstance(env := options.get("env"), Sky) else None
        with meanwhile(importing(f"{__package__}.{module}" for module in ("_job", "camera", "frame"))):
            handle = call.run(lambda: Handle(_load(call, source, struct), library.fluence_scene_destroy, needs=sky))
        info = library.fluence_scene_describe(handle.pointer)
        self._handle: Handle | None = handle
        self._has_uvs = given.switch("keep_uvs") or info.path == b"arrays"
        self.name = decode(info.name)
        self.triangles: int = info.triangles  # As drawn: each instance counts.
        self.res: tuple[int, int] = info.width, info.height
        self.cameras = [decode(library.fluence_scene_camera_name(handle.pointer, i)) for i in range(info.cameras)]
        # A point p of the source is at scale * p + offset. Only `normalize` changes them.
        self.scale: float = info.scale
        self._info = info

    @cached_property
    def bounds(self) -> NDArray[np.float64]:
        """The lowest and the highest corner."""
        return doubles([self._info.bounds_min, self._info.bounds_max])

    @cached_property
    def offset(self) -> NDArray[np.float64]:
        return doubles(self._info.offset)

    def close(self) -> None:
        """Frees it, as soon as no renderer holds it."""
        self._handle = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
