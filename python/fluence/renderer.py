"""A device, and renders on it."""

from __future__ import annotations

import ctypes

from . import _native
from ._calls import Call, Handle
from ._native import library
from ._options import Given, RendererOptions, renderer_struct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import NoReturn, TypeVar

    from typing_extensions import Self, Unpack

    from ._job import Job
    from ._options import FrameOptions
    from ._values import StrPath
    from .camera import Camera
    from .frame import Frame, Views
    from .scene import Scene

    T = TypeVar("T")


class Renderer:
    """A device, which starts in the background. It keeps its last scene built, and serves one thread at a time."""

    def __init__(self, **options: Unpack[RendererOptions]) -> None:
        given = Given(options, RendererOptions)
        self._strict = given.switch("strict")
        pointer = Call(self._strict).check(library.fluence_renderer_create, renderer_struct(given))
        self._handle = Handle(pointer, library.fluence_renderer_destroy)
        import threading

        self._claimed = threading.Lock()  # By a caller.
        self._working = threading.Lock()  # By the work, which outlasts a caller that is interrupted.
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
        from ._job import Job
        from .camera import Camera, camera_struct
        from .frame import read_frame

        job = Job(self._strict, scene, options, out)
        job.frame.camera = camera_struct(Camera() if camera is None else camera)

        def work(renderer: int) -> Frame:
            job.check(library.fluence_render, renderer, job.frame)
            if job.cancelled.value:
                raise InterruptedError
            job.check(library.fluence_settle_output, renderer, job.output)
            return read_frame(job, renderer, job.output, lambda: job.write_files(renderer))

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
        from ._block import Block
        from ._job import Job
        from .camera import camera_struct
        from .frame import TracedCamera, Views, read_stats

        job = Job(self._strict, scene, options, out)
        structs = [camera_struct(camera) for camera in cameras]
        if not structs:
            raise ValueError("there are no cameras")
        if out is not None and len(job.paths) != len(structs):
            raise ValueError(f"out names {len(job.paths)} files for {len(structs)} cameras")
        if out is None and job.frame.layers:
            raise ValueError("the layers of views go to files; give out, or call render for each camera")
        if not job.frame.width:
            job.frame.width, job.frame.height = scene.res
        rgba = Block((0 if job.paths else len(structs), job.frame.height, job.frame.width, 4), ctypes.c_float)
        views = (_native.View * len(structs))()
        for index, view in enumerate(views):
            view.camera = structs[index]
            if job.paths:
                view.image = job.paths[index]
            else:
                view.rgba = rgba.address + index * rgba.size // len(views)

        def work(renderer: int) -> Views:
            job.check(library.fluence_render_views, renderer, job.frame, job.output, views, len(views))
            return Views(rgba, [TracedCamera(view.traced) for view in views], read_stats(renderer))

        return self._run(job, work)

    def close(self) -> None:
        """Frees the device. Work that was interrupted does so itself when it has wound down."""

        def mark_closed() -> None:
            self._closed = True
            self._free_if_closed()

        self._while_claimed(mark_closed)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __reduce__(self) -> NoReturn:
        self._handle.__reduce__()

    def _while_claimed(self, action: Callable[[], T]) -> T:
        if not self._claimed.acquire(blocking=False):
            raise RuntimeError("the renderer is in use; give each thread its own")
        try:
            return action()
        finally:
            self._claimed.release()

    def _free_if_closed(self) -> None:
        if self._closed and self._working.acquire(blocking=False):
            try:
                self._handle.close()
                self._scene = None
            finally:
                self._working.release()

    def _set_scene(self, job: Job) -> None:
        if self._scene is job.scene:
            return
        # The last scene must outlive the call, and after a failure there is none.
        _last, self._scene = self._scene, None
        job.check(library.fluence_renderer_set_scene, self._handle.pointer, job.scene.pointer)
        self._scene = job.scene

    def _run(self, job: Job, work: Callable[[int], T]) -> T:
        from ._beside import importing, meanwhile

        def exclusive_work() -> T:
            try:
                with self._working:
                    if self._closed:
                        raise ValueError("the renderer is closed")
                    job.check_paths()
                    self._set_scene(job)
                    return work(self._handle.pointer)
            finally:
                job.frame.on_progress = _native.ProgressCallback()  # It holds the job, and so the scene, in a cycle.
                self._free_if_closed()

        with meanwhile(importing([] if job.paths else ["numpy"])):
            return self._while_claimed(lambda: job.run(exclusive_work))
