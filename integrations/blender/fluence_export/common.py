"""What every part of the export shares."""

from typing import Any

import bpy
from mathutils import Matrix

Json = dict[str, Any]

Z_UP_TO_Y_UP = Matrix(((1, 0, 0, 0), (0, 0, 1, 0), (0, -1, 0, 0), (0, 0, 0, 1)))


class ExportError(Exception):
    """The scene cannot be exported at all."""


class Losses:
    """What could not be carried: one line for each cause, with the names of what it affects."""

    NAMES_SHOWN = 5

    def __init__(self) -> None:
        self._names: dict[str, set[str]] = {}

    def add(self, owner: bpy.types.ID, cause: str) -> None:
        self._names.setdefault(cause, set()).add(owner.name)

    def add_those(self, owner: bpy.types.ID, causes: dict[str, bool]) -> None:
        for cause, applies in causes.items():
            if applies:
                self.add(owner, cause)

    def lines(self) -> list[str]:
        return [f"{self._list(sorted(names))}: {cause}" for cause, names in self._names.items()]

    def _list(self, names: list[str]) -> str:
        more = len(names) - self.NAMES_SHOWN
        return ", ".join(names[: self.NAMES_SHOWN]) + (f" and {more} more" if more > 0 else "")
