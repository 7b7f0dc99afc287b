"""Python values to C ones. ctypes would wrap integers, cut strings at a zero byte and pad short arrays, silently."""

import operator
import os
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ._native import ENUMS

StrPath = str | os.PathLike[str]


def whole(name: str, value: Any, low: int = 1, high: int = 0xFFFFFFFF) -> int:
    if not hasattr(value, "__index__"):
        raise TypeError(f"{name} must be an integer, not {value!r}")
    if not low <= operator.index(value) <= high:
        raise ValueError(f"{name} must be from {low} to {high}, not {value}")
    return operator.index(value)


def number(name: str, value: Any) -> float:
    if not hasattr(value, "__float__"):
        raise TypeError(f"{name} must be a number, not {value!r}")
    return float(value)


def positive(name: str, value: Any) -> float:
    if not number(name, value) > 0:
        raise ValueError(f"{name} must be above 0, not {value}")
    return float(value)


def text(name: str, value: Any) -> bytes:
    if not isinstance(value, str | os.PathLike):
        raise TypeError(f"{name} must be a string or a path, not {type(value).__name__}")
    encoded = os.fsencode(value)
    if b"\0" in encoded:
        raise ValueError(f"{name} holds a zero byte")
    return encoded


def texts(name: str, value: Any) -> list[bytes]:
    """One string or path, or any number of them."""
    return [text(name, item) for item in ([value] if isinstance(value, str | os.PathLike) else value)]


def name_or_index(name: str, value: Any) -> bytes:
    return text(name, value if isinstance(value, str) else str(whole(name, value, 0)))


def choice(name: str, value: Any, choices: str | Mapping[str, int]) -> int:
    known = ENUMS[choices] if isinstance(choices, str) else choices
    if value not in known:
        raise ValueError(f"{name} must be one of {', '.join(known)}, not {value!r}")
    return known[value]


def array(name: str, value: ArrayLike, dtype: DTypeLike, *shapes: tuple[int | None, ...]) -> NDArray[Any]:
    """Packed, and in one of the shapes, where None is any length."""
    found = np.asarray(value)
    if found.dtype.kind not in "biuf":
        raise TypeError(f"{name} must hold real numbers, not {found.dtype}")
    for shape in shapes:
        if len(shape) == found.ndim and all(a in (None, b) for a, b in zip(shape, found.shape, strict=True)):
            return np.require(found, dtype, ["C_CONTIGUOUS", "ALIGNED"])
    wanted = " or ".join(str(shape).replace("None", "n") for shape in shapes)
    raise ValueError(f"{name} must have the shape {wanted}, not {found.shape}")


def numbers(name: str, value: ArrayLike, count: int) -> tuple[float, ...]:
    return tuple(array(name, value, np.float64, (count,)).tolist())


def affine(name: str, matrices: NDArray[np.float64]) -> NDArray[np.float64]:
    """The top three rows. A fourth that is not 0, 0, 0, 1 is most often a transposed matrix's."""
    if matrices.shape[-2] == 4 and not (np.abs(matrices[..., 3, :] - (0, 0, 0, 1)) < 1e-4).all():
        raise ValueError(f"the last row of {name} must be 0, 0, 0, 1; is it transposed?")
    return matrices[..., :3, :]
