"""An environment map that many scenes share."""

from ._calls import Call, Handle
from ._native import library
from ._values import StrPath, text, whole


class Sky:
    """A lat-long .hdr or .exr, for the option `env`. It is decoded and prepared once, however many scenes it lights."""

    def __init__(self, path: StrPath, /, *, threads: int | None = None, strict: bool = False) -> None:
        call, file, count = Call(strict), text("the sky", path), 0 if threads is None else whole("threads", threads)
        self._handle = call.run(
            lambda: Handle(call.check(library.fluence_sky_load, file, count), library.fluence_sky_destroy)
        )
