"""Devices, and renders on them."""

from __future__ import annotations

import ctypes
import os
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn, TypeVar

from . import _native
from ._calls import Call, Handle, decode
from ._native import library
from ._options import FrameOptions, Given, Progress, RendererOptions, frame_struct, output_struct, renderer_struct
from ._values import StrPath, texts
from .scene import Scene

if TYPE_CHECKING:
    from typing_extensions import Self, Unpack

    from .camera import Camera
    from .frame import Frame, Views

T = TypeVar("T")


class Device(NamedTuple):
    id: str  # "cpu", "cuda:0"; or "cuda" or "optix" for a part that is missing.
    usable: bool
    description: str  # The hardware; or why it cannot be used, and the fix.


def devices() -> list[Device]:
    found: list[Device] = []

    def visit(_: int, device: Any) -> None:
        found.append(Device(decode(device[0].id), device[0].usable, decode(device[0].description)))

    Call(strict=False).run(lambda: library.fluence_list_devices(_native.DeviceVisitor(visit), None))
    return found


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


class _Job(Call):
    """A call that renders: its scene, options and files, checked before any work starts."""

    def __init__(self, strict: bool, scene: Scene, given: Given, out: StrPath | Iterable[StrPath] | None) -> None:
        super().__init__(strict)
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


class Renderer:
    """A device, which starts in the background. It keeps its last scene built, and serves one thread at a time."""

    def __init__(self, **options: Unpack[RendererOptions]) -> None:
        given = Given(options, RendererOptions)
        self._strict = given.switch("strict")
        self._claimed = threading.Lock()  # By a caller.
        self._working = threading.Lock()  # By the work, which outlasts a caller that is interrupted.
        pointer = Call(self._strict).check(library.fluence_renderer_create, renderer_struct(given))
        self._handle = Handle(pointer, library.fluence_renderer_destroy)
        self._scene: Handle | None = None  # After the handle, so that it is freed after it.
        self._closed = False

    def render(
        self,
        scene: Scene,
        /,
        camera: Camera | None = None,
        *,
        out: StrPath | Iterable[StrPath] | None = None,
        **options: Unpack[FrameOptions],
    ) -> Frame:
        """Renders one frame, and also writes it, with its layers, to each file of `out`."""
        from .camera import Camera, camera_struct
        from .frame import read_frame

        job = _Job(self._strict, scene, Given(options, FrameOptions), out)
        job.frame.camera = camera_struct(Camera() if camera is None else camera)

        def work(renderer: int) -> Frame:
            job.check(library.fluence_render, renderer, job.frame)
            if job.cancelled.value:
                raise InterruptedError
            job.check(library.fluence_settle_output, renderer, job.output)
            images = (ctypes.c_char_p * len(job.paths))(*job.paths)
            for path in job.paths:
                job.check(library.fluence_write_image, renderer, path, job.output)
                if library.fluence_layers_go_beside(path, images, len(images)):
                    job.check(library.fluence_write_layers, renderer, path)
            return read_frame(job, renderer, job.output)

        return self._run(job, work)

    def render_views(
        self,
        scene: Scene,
        /,
        cameras: Iterable[Camera],
        *,
        out: Iterable[StrPath] | None = None,
        **options: Unpack[FrameOptions],
    ) -> Views:
        """Renders from each camera, faster than one at a time: to a file each if `out` is given, or to one array."""
        import numpy as np

        from .camera import camera_struct
        from .frame import Views, read_stats, traced_camera

        job = _Job(self._strict, scene, Given(options, FrameOptions), out)
        structs = [camera_struct(camera) for camera in cameras]
        if not structs:
            raise ValueError("there are no cameras")
        if out is not None and len(job.paths) != len(structs):
            raise ValueError(f"out names {len(job.paths)} files for {len(structs)} cameras")
        if out is None and job.frame.layers:
            raise ValueError("the layers of views go to files; give out, or call render for each camera")
        if not job.frame.width:
            job.frame.width, job.frame.height = scene.res
        rgba = np.empty((0 if job.paths else len(structs), job.frame.height, job.frame.width, 4), np.float32)
        views = (_native.View * len(structs))()
        for index, view in enumerate(views):
            view.camera = structs[index]
            if job.paths:
                view.image = job.paths[index]
            else:
                view.rgba = rgba[index].ctypes.data

        def work(renderer: int) -> Views:
            job.check(library.fluence_render_views, renderer, job.frame, job.output, views, len(views))
            return Views(rgba, [traced_camera(view.traced) for view in views], read_stats(renderer))

        return self._run(job, work)

    def close(self) -> None:
        """Frees the device. Work that was interrupted does so itself when it has wound down."""
        with self._claim():
            self._closed = True
            self._free_if_closed()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __reduce__(self) -> NoReturn:
        self._handle.__reduce__()

    @contextmanager
    def _claim(self) -> Iterator[None]:
        if not self._claimed.acquire(blocking=False):
            raise RuntimeError("the renderer is in use; give each thread its own")
        try:
            yield
        finally:
            self._claimed.release()

    def _free_if_closed(self) -> None:
        if self._closed and self._working.acquire(blocking=False):
            try:
                self._handle.close()
                self._scene = None
            finally:
                self._working.release()

    def _set_scene(self, job: _Job) -> None:
        if self._scene is job.scene:
            return
        # The last scene must outlive the call, and after a failure there is none.
        _last, self._scene = self._scene, None
        job.check(library.fluence_renderer_set_scene, self._handle.pointer, job.scene.pointer)
        self._scene = job.scene

    def _run(self, job: _Job, work: Callable[[int], T]) -> T:
        def exclusive_work() -> T:
            try:
                with self._working:
                    if not self._handle.pointer:
                        raise ValueError("the renderer is closed")
                    job.check_paths()
                    self._set_scene(job)
                    return work(self._handle.pointer)
            finally:
                job.frame.on_progress = _native.ProgressCallback()  # It holds the job, and so the scene, in a cycle.
                self._free_if_closed()

        with self._claim():
            if self._closed:
                raise ValueError("the renderer is closed")
            return job.run(exclusive_work)
