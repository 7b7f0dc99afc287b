"""What renders return. The arrays are the caller's own, with the top row first."""

from __future__ import annotations

import ctypes
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from ._beside import meanwhile
from ._block import Block, doubles, numpy
from ._calls import Call, decode
from ._native import ENUMS, LAYER_BITS, LAYERS, library

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class TracedCamera:
    def __init__(self, info: Any) -> None:
        k = info.intrinsics
        self.intrinsics: tuple[float, float, float, float] = k.fx, k.fy, k.cx, k.cy  # Zeros if it is orthographic.
        self._rows = [list(row) for row in info.pose]

    @cached_property
    def pose(self) -> NDArray[np.float64]:
        """Camera to world, 4x4, in OpenGL's axes."""
        return doubles([*self._rows, [0, 0, 0, 1]])


class Stats(NamedTuple):
    device: str
    tracer: str
    spp: int  # Those finished, in the pixels that have the most.
    rays: int
    peak_device_bytes: int
    prepare_seconds: float
    render_seconds: float


class Frame:
    def __init__(self, blocks: dict[str, Block], camera: TracedCamera, stats: Stats) -> None:
        self._blocks, self.camera, self.stats = blocks, camera, stats

    @property
    def color(self) -> NDArray[np.float32]:
        """(height, width, 3): linear, and premultiplied by the alpha."""
        return self._blocks["color"].array()

    @cached_property
    def alpha(self) -> NDArray[np.float32]:
        """(height, width)."""
        block = self._blocks.get("alpha")
        return block.array() if block else numpy().ones(self.color.shape[:2], "float32")

    @property
    def rgba8(self) -> NDArray[np.uint8]:
        """(height, width, 4): what a PNG would hold."""
        return self._blocks["rgba8"].array()

    @cached_property
    def layers(self) -> dict[str, NDArray[Any]]:
        return {name: block.array() for name, block in self._blocks.items() if name in LAYERS}


class Views:
    def __init__(self, block: Block, cameras: list[TracedCamera], stats: Stats) -> None:
        self._block, self.cameras, self.stats = block, cameras, stats

    @property
    def rgba(self) -> NDArray[np.float32]:
        """(views, height, width, 4): linear and premultiplied. Empty if they went to files."""
        return self._block.array()


def read_stats(renderer: int) -> Stats:
    stats = library.fluence_renderer_stats(renderer)
    return Stats(
        device=decode(stats.device),
        tracer=list(ENUMS["tracer"])[stats.tracer],
        spp=stats.samples,
        rays=stats.rays,
        peak_device_bytes=stats.peak_device_bytes,
        prepare_seconds=stats.prepare_seconds,
        render_seconds=stats.render_seconds,
    )


def read_frame(call: Call, renderer: int, output: Any, write_files: Callable[[], None]) -> Frame:
    """Filling fresh memory takes as long as writing a file, so the two go on together."""
    camera = library.fluence_renderer_camera(renderer)
    shape = camera.height, camera.width
    kinds = {"color": (3, ctypes.c_float), "alpha": (1, ctypes.c_float), **LAYERS}
    sources = {name: library.fluence_renderer_layer(renderer, bit) for name, bit in LAYER_BITS.items()}
    sources |= {"color": library.fluence_renderer_pixels(renderer), "alpha": library.fluence_renderer_alpha(renderer)}
    blocks = {
        name: Block(shape if channels == 1 else (*shape, channels), kind)
        for name, (channels, kind) in kinds.items()
        if sources[name]
    }
    rgba8 = Block((*shape, 4), ctypes.c_uint8)

    def copy() -> None:
        for name, block in blocks.items():
            ctypes.memmove(block.address, sources[name], block.size)

    with meanwhile(copy):
        write_files()
        call.check(library.fluence_show_frame, renderer, output, rgba8.address)
    return Frame({**blocks, "rgba8": rgba8}, TracedCamera(camera), read_stats(renderer))
