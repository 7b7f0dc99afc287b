"""Memory that the library fills. It becomes an array when it is first asked for, since NumPy adds a tenth of a second
to a program that only writes files."""

from __future__ import annotations

import ctypes
import math
from typing import TYPE_CHECKING, Any

from ._beside import importing, meanwhile

if TYPE_CHECKING:
    from numpy.typing import NDArray

# bytearray(size) would write zeros first, holding the GIL.
_allocate = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.c_void_p, ctypes.c_ssize_t)(
    ("PyByteArray_FromStringAndSize", ctypes.pythonapi)
)


def numpy() -> Any:
    with meanwhile(importing(["numpy"])):
        pass
    import numpy

    return numpy


def doubles(values: object) -> NDArray[Any]:
    array: NDArray[Any] = numpy().array(values, float)
    return array


class Block:
    def __init__(self, shape: tuple[int, ...], kind: Any) -> None:
        """`kind` is a ctypes number."""
        self.shape, self.kind, self.size = shape, kind, math.prod(shape) * ctypes.sizeof(kind)
        self._memory: bytearray = _allocate(None, self.size)

    @property
    def address(self) -> int:
        return ctypes.addressof(ctypes.c_char.from_buffer(self._memory))

    def array(self) -> NDArray[Any]:
        array: NDArray[Any] = numpy().frombuffer(self._memory, self.kind).reshape(self.shape)
        return array
