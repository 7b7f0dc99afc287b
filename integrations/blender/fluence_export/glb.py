"""The GLB container, and the nodes that Fluence reads from it."""

import json
import struct
from pathlib import Path

from mathutils import Matrix

from .common import Json

FILE_HEADER = struct.Struct("<4sII")
CHUNK_HEADER = struct.Struct("<I4s")


def read(path: Path) -> tuple[Json, memoryview]:
    data = memoryview(path.read_bytes())[FILE_HEADER.size :]
    json_end = CHUNK_HEADER.size + CHUNK_HEADER.unpack_from(data)[0]
    return json.loads(bytes(data[CHUNK_HEADER.size : json_end])), data[json_end + CHUNK_HEADER.size :]


def write(path: Path, document: Json, nodes: list[Json], binary: bytes | memoryview) -> None:
    """`nodes` become the only scene. The length of `binary` is a multiple of 4."""
    document = document | {"nodes": nodes, "scenes": [{"nodes": list(range(len(nodes)))}], "scene": 0}
    text = json.dumps({key: value for key, value in document.items() if value != []}, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    parts: list[bytes | memoryview] = [CHUNK_HEADER.pack(len(text), b"JSON"), text]
    if binary:
        parts += [CHUNK_HEADER.pack(len(binary), b"BIN\0"), binary]
    with path.open("wb") as file:
        file.write(FILE_HEADER.pack(b"glTF", 2, FILE_HEADER.size + sum(map(len, parts))))
        file.writelines(parts)


def node(name: str, to_world: Matrix, extras: Json) -> Json:
    return {"name": name, "matrix": [value for column in to_world.col for value in column], "extras": extras}
