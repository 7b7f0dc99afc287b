"""Keyword options, named after the command line's flags, and the C structs that they fill. None is the default."""

from __future__ import annotations

import ctypes
import os

from . import _native
from ._values import StrPath, choice, name_or_index, number, numbers, positive, text, texts, whole
from .sky import Sky

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping, Sequence
    from typing import Any, Literal, TypedDict

    from ._job import Progress
else:

    class TypedDict:
        """Only the names are needed here, and importing typing would delay the device's start."""

        def __init_subclass__(cls, total: bool) -> None:
            pass


class CommonOptions(TypedDict, total=False):
    threads: int | None
    strict: bool


class SceneOptions(CommonOptions, total=False):
    env: Sky | StrPath | Sequence[float] | None
    env_strength: float | None
    env_rotation: float | None
    light_scale: float | None
    glass: Literal["thin", "solid"] | None
    sides: Literal["gltf", "both"] | None
    scene: str | int | None
    variant: str | int | None
    animation: str | int | None
    frame_time: float | None
    allow_paths: StrPath | Iterable[StrPath] | None
    ground: bool
    normalize: bool
    keep_uvs: bool


class RendererOptions(CommonOptions, total=False):
    device: str | None
    tracer: Literal["auto", "optix", "wide", "embree", "brute"] | None
    max_memory: int | None


class FrameOptions(TypedDict, total=False):
    res: tuple[int, int] | None
    spp: int | None
    depth: int | None
    seed: int | None
    time: float | None
    noise: float | None
    clamp: float | None
    transparent: bool
    layers: str | Iterable[str] | None
    denoise: bool
    brdf: Literal["conserving", "gltf"] | None
    tonemap: Literal["agx-punchy", "agx", "aces", "aces-hill", "neutral", "srgb", "none"] | None
    exposure: float | None
    background: tuple[int, int, int] | None
    progress: Callable[[Progress], bool | None] | None


class RenderOptions(SceneOptions, RendererOptions, FrameOptions, total=False):
    pass


def _names(kind: type) -> dict[str, None]:
    return {name: None for base in reversed(kind.__mro__) for name in getattr(base, "__annotations__", ())}


class Given:
    """The options that the caller gave, out of those of a TypedDict."""

    def __init__(self, options: Mapping[str, Any], kind: type) -> None:
        for name in options.keys() - _names(kind):
            raise TypeError(f"there is no option {name!r} here; there are {', '.join(_names(kind))}")
        self._options = {name: value for name, value in options.items() if value is not None}

    def __contains__(self, name: str) -> bool:
        return name in self._options

    def __getitem__(self, name: str) -> Any:
        return self._options[name]

    def read(self, name: str, reader: Callable[..., Any], *limits: Any, default: Any = 0) -> Any:
        return reader(name, self[name], *limits) if name in self else default

    def switch(self, name: str) -> bool:
        return bool(self._options.get(name))

    def only(self, kind: type) -> dict[str, Any]:
        return {name: self[name] for name in _names(kind) if name in self}


def _environment(given: Given) -> Any:
    kinds = _native.ENUMS["environment"]
    environment = _native.Environment(
        has_strength="env_strength" in given,
        strength=given.read("env_strength", number),
        has_rotation="env_rotation" in given,
        rotation=given.read("env_rotation", number),
    )
    if "env" not in given:
        return environment
    if isinstance(given["env"], Sky):
        environment.kind, environment.sky = kinds["file"], given["env"]._handle.pointer
    elif not isinstance(given["env"], str | os.PathLike):
        environment.kind, environment.color = kinds["color"], given.read("env", numbers, 3)
    elif given["env"] in ("studio", "none"):
        environment.kind = kinds[given["env"]]
    else:
        environment.kind, environment.file = kinds["file"], given.read("env", text)
    return environment


def scene_struct(given: Given) -> Any:
    folders = given.read("allow_paths", texts, default=[])
    return _native.SceneOptions(
        environment=_environment(given),
        glass=given.read("glass", choice, "glass"),
        sides=given.read("sides", choice, "sides"),
        has_light_scale="light_scale" in given,
        light_scale=given.read("light_scale", number),
        allowed_paths=(ctypes.c_char_p * len(folders))(*folders),
        allowed_path_count=len(folders),
        scene=given.read("scene", name_or_index, default=None),
        animation=given.read("animation", name_or_index, default=None),
        variant=given.read("variant", name_or_index, default=None),
        has_time="frame_time" in given,
        time=given.read("frame_time", number),
        ground=given.switch("ground"),
        keep_uvs=given.switch("keep_uvs"),
        normalize=given.switch("normalize"),
        threads=given.read("threads", whole),
    )


def _device(name: str, value: Any) -> tuple[int, int]:
    kind, _, index = str(value).partition(":")
    if kind == "cuda" and index.isdecimal():
        return choice(name, kind, "device"), whole(name, int(index), 0)
    return choice(name, value, "device"), 0


def renderer_struct(given: Given) -> Any:
    kind, index = given.read("device", _device, default=(0, 0))
    return _native.RendererOptions(
        device=kind,
        device_index=index,
        tracer=given.read("tracer", choice, "tracer"),
        threads=given.read("threads", whole),
        max_memory=given.read("max_memory", whole, 1, 2**64 - 1),
    )


def _wholes(name: str, value: Any, count: int, low: int, high: int) -> tuple[int, ...]:
    numbers(name, value, count)
    return tuple(whole(name, item, low, high) for item in value)


def _layers(name: str, value: Any) -> int:
    names = set(value.split(",") if isinstance(value, str) else value)
    return sum(choice(name, layer, _native.LAYER_BITS) for layer in (_native.LAYERS if names == {"all"} else names))


def frame_struct(given: Given) -> Any:
    width, height = given.read("res", _wholes, 2, 1, _native.MAX_IMAGE_SIDE, default=(0, 0))
    return _native.FrameOptions(
        width=width,
        height=height,
        samples=given.read("spp", whole),
        depth=given.read("depth", whole),
        seed=given.read("seed", whole, 0),
        seconds=given.read("time", positive),
        noise=given.read("noise", positive),
        clamp=given.read("clamp", positive),
        transparent=given.switch("transparent") or "background" in given,
        layers=given.read("layers", _layers),
        denoise=given.switch("denoise"),
        brdf=given.read("brdf", choice, "brdf"),
    )


def output_struct(given: Given) -> Any:
    return _native.OutputOptions(
        view_transform=given.read("tonemap", choice, "view"),
        exposure=given.read("exposure", positive),
        has_background="background" in given,
        background=given.read("background", _wholes, 3, 0, 255, default=(0, 0, 0)),
    )
