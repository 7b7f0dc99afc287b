"""What can render here."""

from typing import Any, NamedTuple

from . import _native
from ._calls import Call, decode
from ._native import library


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
