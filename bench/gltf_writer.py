"""Writing the glTF files that the benchmarks generate."""

import base64
import json
import struct
import zlib
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Json = dict[str, Any]

COMPONENT_TYPES = {"uint8": 5121, "uint16": 5123, "uint32": 5125, "float32": 5126}
ELEMENT_TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}


class Gltf:
    def __init__(self) -> None:
        self.root: Json = {"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": []}]}
        self.pieces: list[bytes | memoryview] = []
        self.size = 0

    def add(self, name: str, item: Json) -> int:
        for extension in item.get("extensions", ()):
            if extension not in self.root.setdefault("extensionsUsed", []):
                self.root["extensionsUsed"].append(extension)
        self.root.setdefault(name, []).append(item)
        return len(self.root[name]) - 1

    def place(self, **node: Any) -> int:
        index = self.add("nodes", node)
        self.root["scenes"][0]["nodes"].append(index)
        return index

    def view(self, data: bytes | memoryview) -> int:
        index = self.add("bufferViews", {"buffer": 0, "byteOffset": self.size, "byteLength": len(data)})
        self.pieces += [data, bytes(-len(data) % 4)]
        self.size += len(data) + len(self.pieces[-1])
        return index

    def accessor(self, values: NDArray[Any], dtype: str = "float32") -> int:
        array = np.ascontiguousarray(values, dtype).reshape(len(values), -1)
        form = {"componentType": COMPONENT_TYPES[dtype], "type": ELEMENT_TYPES[array.shape[1]], "count": len(array)}
        extent = {"min": [part.min().item() for part in array.T], "max": [part.max().item() for part in array.T]}
        return self.add("accessors", {"bufferView": self.view(array.data.cast("B")), **form, **extent})

    def primitive(self, indices: NDArray[Any], **attributes: NDArray[Any]) -> Json:
        accessors = {name: self.accessor(values) for name, values in attributes.items()}
        return {"attributes": accessors, "indices": self.accessor(indices.ravel(), "uint32")}

    def mesh(self, primitive: Json, material: Json) -> int:
        return self.add("meshes", {"primitives": [primitive | {"material": self.add("materials", material)}]})

    def instances(self, **placements: NDArray[Any]) -> Json:
        """As a node's extensions."""
        attributes = {name: self.accessor(values) for name, values in placements.items()}
        return {"EXT_mesh_gpu_instancing": {"attributes": attributes}}

    def ball(self, rings: int, ripple: float = 0) -> Json:
        """Of radius 1, as a primitive."""
        sectors = 2 * rings
        v, u = np.indices((rings + 1, sectors + 1)).reshape(2, -1) * np.pi / rings
        normals = np.stack([np.sin(v) * np.sin(u), np.cos(v), np.sin(v) * np.cos(u)], 1)
        positions = normals * (1 + ripple * np.sin(5 * u) * np.sin(6 * v))[:, None]
        corners = (np.arange(rings)[:, None] * (sectors + 1) + np.arange(sectors)).reshape(-1, 1)
        indices = corners + np.array([0, sectors + 1, 1, 1, sectors + 1, sectors + 2])
        uvs = np.stack([u / 2, v], 1) / np.pi
        return self.primitive(indices, POSITION=positions, NORMAL=normals, TEXCOORD_0=uvs)

    def write(self, path: Path) -> None:
        """A .glb, or a .gltf with its buffer in base64."""
        buffer: Json = {"byteLength": self.size}
        if path.suffix == ".gltf":
            buffer["uri"] = "data:application/octet-stream;base64," + base64.b64encode(b"".join(self.pieces)).decode()
        text = json.dumps(self.root | {"buffers": [buffer]}, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        header = struct.pack("<4sIII4s", b"glTF", 2, 28 + len(text) + self.size, len(text), b"JSON")
        binary = [struct.pack("<I4s", self.size, b"BIN"), *self.pieces]
        with path.open("wb") as file:
            file.writelines([header, text, *binary] if path.suffix == ".glb" else [text])


def plastic(**factors: Any) -> Json:
    return {"pbrMetallicRoughness": {"metallicFactor": 0, **factors}}


def png(rows: NDArray[Any], side: int, channels: int) -> bytes:
    """A square picture, from rows that each start with their filter."""
    header = struct.pack(">2I5B", side, side, 8, 6 if channels == 4 else 2, 0, 0, 0)
    chunks = [b"IHDR" + header, b"IDAT" + zlib.compress(rows.tobytes()), b"IEND"]
    framed = (struct.pack(">I", len(c) - 4) + c + struct.pack(">I", zlib.crc32(c)) for c in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)
