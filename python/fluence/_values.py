"""Python values to C ones. ctypes would wrap integers, cut strings at a zero byte and pad short arrays, silently."""

from __future__ import annotations

import os

from ._native import ENUMS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

StrPath = str | os.PathLike[str]


def whole(name: str, value: Any, low: int = 1, high: int = 0xFFFFFFFF) -> int:
    if not hasattr(value, "__index__"):
        raise TypeError(f"{name} must be an integer, not {value!r}")
    integer: int = value.__index__()
    if not low <= integer <= high:
        raise ValueError(f"{name} must be from {low} to {high}, not {value}")
    return integer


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


def numbers(name: str, value: Any, count: int) -> tuple[float, ...]:
    shape = tuple(getattr(value, "shape", (len(value),) if hasattr(value, "__len__") else ()))
    if shape != (count,):
        raise ValueError(f"{name} must have the shape ({count},), not {shape}")
    return tuple(number(name, item) for item in value)
