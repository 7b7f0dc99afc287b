"""Calls into the library: its reports become exceptions and warnings, and Ctrl-C does not wait for it."""

from __future__ import annotations

import ctypes
import os
import sys

from ._native import ENUMS, library

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import FrameType
    from typing import Any, NoReturn, TypeVar

    T = TypeVar("T")


class FluenceError(RuntimeError):
    """The library failed. The text names the file, the element and the cause."""


class FluenceWarning(UserWarning):
    """The picture may not be what the file's author meant."""

    code = ""  # Stable across versions.


def decode(text: bytes) -> str:
    return text.decode(errors="replace")


class _Process:
    """The library's threads and its GPU do not survive a fork, and a child that used them would hang."""

    user = 0  # The id of the process that first called the library.

    @classmethod
    def claim(cls) -> None:
        cls.user = cls.user or os.getpid()
        if cls.user != os.getpid():
            raise RuntimeError(
                "this process was forked from one that had used fluence; start it with multiprocessing's "
                "'spawn' or 'forkserver' method, or fork before the first scene or renderer is made"
            )


class Handle:
    """Owns a C object, which lasts while any thread holds this, and keeps alive another that the object needs."""

    def __init__(self, pointer: int, destroy: Callable[[int], None], needs: Handle | None = None) -> None:
        self.pointer, self._destroy, self._needs, self._process = pointer, destroy, needs, os.getpid()

    def close(self, this_process: Callable[[], int] = os.getpid) -> None:
        """The default argument outlasts this module's names when Python exits."""
        pointer, self.pointer = self.pointer, 0
        if pointer and self._process == this_process():
            self._destroy(pointer)

    __del__ = close

    def __reduce__(self) -> NoReturn:
        raise TypeError(
            "skies, scenes and renderers cannot be copied or pickled; make them in the process that uses them"
        )


def _log(note: str) -> None:
    """A program that has not imported logging has not asked for notes."""
    if "logging" in sys.modules:
        import logging

        logging.getLogger("fluence").info("%s", note)


def _levels_to_caller() -> int:
    frame: FrameType | None = sys._getframe()
    levels = 0
    while frame and frame.f_globals.get("__package__") == __package__:
        frame, levels = frame.f_back, levels + 1
    return levels


class Call:
    """One piece of work: its report, and the flag that cancels it."""

    def __init__(self, strict: bool) -> None:
        _Process.claim()
        self.cancelled = ctypes.c_int()
        self.failure: BaseException | None = None
        self._report = Handle(library.fluence_report_create(strict), library.fluence_report_destroy)
        if not self._report.pointer:
            raise MemoryError

    def check(self, function: Any, *arguments: object) -> Any:
        """Calls a function whose last parameter is a report, and raises if it fails."""
        result = function(*arguments, self._report.pointer)
        if not result:
            raise FluenceError(decode(library.fluence_report_error(self._report.pointer) or b"cancelled"))
        return result

    def fail(self, failure: BaseException) -> None:
        """The first failure is raised: later ones are its consequences."""
        self.failure = self.failure or failure
        self.cancelled.value = 1

    def run(self, work: Callable[[], T]) -> T:
        import threading

        results: list[T] = []
        done = threading.Event()

        def attempt() -> None:
            try:
                results.append(work())
            except BaseException as failure:
                self.fail(failure)
            done.set()

        # Signal handlers run on the main thread, and only while it is out of C. Interrupted work winds down by itself.
        try:
            if threading.current_thread() is threading.main_thread():
                threading.Thread(target=attempt, name="fluence").start()
            else:
                attempt()
            while not done.wait(0.1):
                pass
        except BaseException:
            self.cancelled.value = 1
            raise
        self._pass_on_messages()
        if self.failure:
            raise self.failure
        return results.pop()

    def _pass_on_messages(self) -> None:
        import warnings

        for index in range(library.fluence_report_message_count(self._report.pointer)):
            message = library.fluence_report_message(self._report.pointer, index)
            if message.kind == ENUMS[""]["note"]:
                _log(decode(message.text))
                continue
            warning = FluenceWarning(decode(message.text))
            warning.code = decode(message.code)
            warnings.warn(warning, stacklevel=_levels_to_caller())
