"""What renders return. The arrays are the caller's own, with the top row first."""

import ctypes
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._calls import Call, decode
from ._native import ENUMS, LAYER_BITS, LAYERS, library


@dataclass(frozen=True, eq=False)
class TracedCamera:
    pose: NDArray[np.float64]  # Camera to world, 4x4, in OpenGL's axes.
    intrinsics: tuple[float, float, float, float]  # Zeros if it is orthographic.


@dataclass(frozen=True)
class Stats:
    device: str
    tracer: str
    spp: int  # Those finished, in the pixels that have the most.
    rays: int
    peak_device_bytes: int
    prepare_seconds: float
    render_seconds: float


@dataclass(frozen=True, eq=False)
class Frame:
    color: NDArray[np.float32]  # (height, width, 3): linear, and premultiplied by the alpha.
    alpha: NDArray[np.float32]  # (height, width).
    rgba8: NDArray[np.uint8]  # (height, width, 4): what a PNG would hold.
    layers: dict[str, NDArray[Any]]
    camera: TracedCamera
    stats: Stats


@dataclass(frozen=True, eq=False)
class Views:
    rgba: NDArray[np.float32]  # (views, height, width, 4): linear and premultiplied. Empty if they went to files.
    cameras: list[TracedCamera]
    stats: Stats


def traced_camera(info: Any) -> TracedCamera:
    pose, k = np.eye(4), info.intrinsics
    pose[:3] = np.frombuffer(info.pose).reshape(3, 4)
    return TracedCamera(pose, (k.fx, k.fy, k.cx, k.cy))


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


def read_frame(call: Call, renderer: int, output: Any) -> Frame:
    camera = library.fluence_renderer_camera(renderer)
    shape = camera.height, camera.width

    def copy(address: int, channels: int, kind: Any) -> NDArray[Any]:
        values = np.empty(shape if channels == 1 else (*shape, channels), kind)
        ctypes.memmove(values.ctypes.data, address, values.nbytes)
        return values

    rgba8, alpha = np.empty((*shape, 4), np.uint8), library.fluence_renderer_alpha(renderer)
    call.check(library.fluence_show_frame, renderer, output, rgba8.ctypes.data)
    layers = {name: library.fluence_renderer_layer(renderer, bit) for name, bit in LAYER_BITS.items()}
    return Frame(
        color=copy(library.fluence_renderer_pixels(renderer), 3, np.float32),
        alpha=copy(alpha, 1, np.float32) if alpha else np.ones(shape, np.float32),
        rgba8=rgba8,
        layers={name: copy(address, *LAYERS[name]) for name, address in layers.items() if address},
        camera=traced_camera(camera),
        stats=read_stats(renderer),
    )
