"""A call that renders."""

import ctypes
import os
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from . import _native
from ._calls import Call, decode
from ._native import library
from ._options import FrameOptions, Given, frame_struct, output_struct
from ._values import StrPath, texts
from .scene import Scene


class Progress(NamedTuple):
    samples_done: int
    samples_total: int
    seconds: float


def _progress_callback(call: Call, progress: Callable[[Progress], bool | None]) -> Any:
    def relay(_: int, now: Any) -> bool:
        if call.cancelled.value:
            return False
        try:
            answer = progress(Progress(now[0].samples_done, now[0].samples_total, now[0].seconds))
            return answer is None or bool(answer)
        except BaseException as failure:
            call.fail(failure)
            return False

    return _native.ProgressCallback(relay)


class Job(Call):
    """Its scene, options and files, checked before any work starts."""

    def __init__(
        self, strict: bool, scene: Scene, options: FrameOptions, out: StrPath | Iterable[StrPath] | None
    ) -> None:
        super().__init__(strict)
        given = Given(options, FrameOptions)
        if not isinstance(scene, Scene):
            raise TypeError(f"the scene must be a fluence.Scene, not {type(scene).__name__}")
        handle = scene._handle
        if not handle:
            raise ValueError("the scene is closed")
        self.scene, self.frame, self.output = handle, frame_struct(given), output_struct(given)
        if self.frame.layers & _native.LAYER_BITS["uv"] and not scene._has_uvs:
            raise ValueError("the uv layer needs a scene that was loaded with keep_uvs=True")
        self.paths = [] if out is None else texts("out", out)
        if len(set(map(os.path.abspath, self.paths))) < len(self.paths):
            raise ValueError("out names a file twice")
        # The library asks this too often for it to take the GIL.
        self.frame.is_cancelled = ctypes.cast(library.fluence_cancel_when_set, _native.CancelCallback)
        self.frame.user = ctypes.addressof(self.cancelled)
        if "progress" in given:
            self.frame.on_progress = _progress_callback(self, given["progress"])

    def check_paths(self) -> None:
        for path in self.paths:
            if library.fluence_scene_has_input(self.scene.pointer, path):
                raise ValueError(f"{decode(path)} is one of the scene's own files")
            self.check(library.fluence_check_image, self.scene.pointer, self.frame, path)
            self.check(library.fluence_check_writable, path)

    def write_files(self, renderer: int) -> None:
        images = (ctypes.c_char_p * len(self.paths))(*self.paths)
        for path in self.paths:
            self.check(library.fluence_write_image, renderer, path, self.output)
            if library.fluence_layers_go_beside(path, images, len(images)):
                self.check(library.fluence_write_layers, renderer, path)
