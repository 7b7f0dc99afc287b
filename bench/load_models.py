"""The models that bench/load times. Each fills the square from -1 to 1 before its own camera."""

import base64
import json
import math
import struct
import zlib
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

COMPONENT_TYPES = {"uint8": 5121, "uint16": 5123, "uint32": 5125, "float32": 5126}
ELEMENT_TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
JOINTS = 64


class Model:
    def __init__(self) -> None:
        self.root: dict[str, Any] = {"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": []}]}
        self.blob = bytearray()
        lens = {"type": "perspective", "perspective": {"yfov": 0.7, "znear": 0.1}}
        self.place(camera=self.add("cameras", lens), translation=[0, 0, 3])

    def add(self, name: str, item: dict[str, Any]) -> int:
        self.root.setdefault(name, []).append(item)
        return len(self.root[name]) - 1

    def place(self, **node: Any) -> int:
        index = self.add("nodes", node)
        self.root["scenes"][0]["nodes"].append(index)
        return index

    def view(self, data: bytes) -> int:
        index = self.add("bufferViews", {"buffer": 0, "byteOffset": len(self.blob), "byteLength": len(data)})
        self.blob += data + bytes(-len(data) % 4)
        return index

    def accessor(self, values: NDArray[Any], dtype: str = "float32") -> int:
        values = values.astype(dtype).reshape(len(values), -1)
        view = self.view(values.tobytes())
        form = {"componentType": COMPONENT_TYPES[dtype], "type": ELEMENT_TYPES[values.shape[1]]}
        extent = {"count": len(values), "min": values.min(0).tolist(), "max": values.max(0).tolist()}
        return self.add("accessors", {"bufferView": view, **form, **extent})

    def sheet(self, triangles: int) -> dict[str, Any]:
        """A rippled square, as a primitive."""
        side = round(math.sqrt(triangles / 2)) + 1
        v, u = np.indices((side, side)).reshape(2, -1) / (side - 1)
        positions = np.stack([2 * u - 1, 2 * v - 1, 0.05 * np.sin(20 * u) * np.sin(20 * v)], 1)
        normals = np.stack([-np.cos(20 * u) * np.sin(20 * v), -np.sin(20 * u) * np.cos(20 * v), 2 + 0 * u], 1)
        corners = np.arange(side * side).reshape(side, side)[:-1, :-1].reshape(-1, 1)
        indices = corners + np.array([0, 1, side + 1, 0, side + 1, side])
        attributes = {
            "POSITION": self.accessor(positions),
            "NORMAL": self.accessor(normals / np.linalg.norm(normals, axis=1, keepdims=True)),
            "TEXCOORD_0": self.accessor(np.stack([u, v], 1)),
        }
        return {"attributes": attributes, "indices": self.accessor(indices.ravel(), "uint32")}

    def mesh(self, primitive: dict[str, Any], **surface: Any) -> int:
        material = self.add("materials", {"pbrMetallicRoughness": {"metallicFactor": 0, **surface}})
        return self.add("meshes", {"primitives": [primitive | {"material": material}]})

    def write(self, path: Path) -> None:
        """A .glb, or a .gltf with its buffer in base64."""
        buffer: dict[str, Any] = {"byteLength": len(self.blob)}
        if path.suffix == ".gltf":
            buffer["uri"] = "data:application/octet-stream;base64," + base64.b64encode(self.blob).decode()
        text = json.dumps(self.root | {"buffers": [buffer]}, separators=(",", ":")).encode()
        if path.suffix == ".glb":
            text += b" " * (-len(text) % 4)
            chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self.blob), b"BIN")
            text = struct.pack("<4sII", b"glTF", 2, 12 + len(chunks) + len(self.blob)) + chunks + self.blob
        path.write_bytes(text)


def tiles(count: int) -> tuple[NDArray[Any], NDArray[Any]]:
    """The translations and scales of that many squares in a grid."""
    side = math.ceil(math.sqrt(count))
    row, column = np.divmod(np.arange(count), side)
    centres = np.stack([(2 * column + 1) / side - 1, (2 * row + 1) / side - 1, 0 * row], 1)
    return centres, np.full((count, 3), 0.9 / side)


def place_tiles(model: Model, meshes: list[int]) -> None:
    for mesh, centre, scale in zip(meshes, *tiles(len(meshes)), strict=True):
        model.place(mesh=mesh, translation=centre.tolist(), scale=scale.tolist())


def plain(triangles: int, path: Path) -> None:
    model = Model()
    model.place(mesh=model.mesh(model.sheet(triangles)))
    model.write(path)


def skinned(triangles: int, path: Path) -> None:
    """Each vertex follows four neighbours in a row of joints."""
    model = Model()
    primitive = model.sheet(triangles)
    count = model.root["accessors"][primitive["attributes"]["POSITION"]]["count"]
    joints = (np.arange(count) * (JOINTS - 3) // count).reshape(-1, 1) + np.arange(4)
    primitive["attributes"]["JOINTS_0"] = model.accessor(joints, "uint8")
    primitive["attributes"]["WEIGHTS_0"] = model.accessor(np.full((count, 4), 0.25))
    bones = [model.add("nodes", {"translation": [0, 0, 0.1 * math.sin(i / 5)]}) for i in range(JOINTS)]
    model.place(children=bones)
    model.place(mesh=model.mesh(primitive), skin=model.add("skins", {"joints": bones}))
    model.write(path)


def instanced(count: int, path: Path) -> None:
    model = Model()
    attributes = dict(zip(("TRANSLATION", "SCALE"), map(model.accessor, tiles(count)), strict=True))
    model.root["extensionsUsed"] = ["EXT_mesh_gpu_instancing"]
    model.place(mesh=model.mesh(model.sheet(200)), extensions={"EXT_mesh_gpu_instancing": {"attributes": attributes}})
    model.write(path)


def nodes(count: int, path: Path) -> None:
    model = Model()
    place_tiles(model, [model.mesh(model.sheet(8))] * count)
    model.write(path)


def materials(count: int, path: Path) -> None:
    model = Model()
    place_tiles(model, [model.mesh(model.sheet(8), baseColorFactor=[i / count, 0.5, 0.5, 1]) for i in range(count)])
    model.write(path)


def png(rows: NDArray[Any], side: int, channels: int) -> bytes:
    """A square picture, from rows that each start with their filter."""
    header = struct.pack(">2I5B", side, side, 8, 6 if channels == 4 else 2, 0, 0, 0)
    chunks = [b"IHDR" + header, b"IDAT" + zlib.compress(rows.tobytes()), b"IEND"]
    framed = (struct.pack(">I", len(c) - 4) + c + struct.pack(">I", zlib.crc32(c)) for c in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)


def grainy_png(side: int) -> bytes:
    """Blotches with grain, which compress about as well as a photograph. Every row has the Paeth filter."""
    y, x = np.indices((side + 1, side + 1))[..., None]
    grain = np.random.default_rng(1).normal(0, 2, (side + 1, side + 1, 1))
    levels = (128 + 90 * np.sin(x / np.array([31, 47, 59])) * np.sin(y / 41) + grain).astype(np.int16)
    levels[0] = levels[:, 0] = 0
    left, above, corner = levels[1:, :-1], levels[:-1, 1:], levels[:-1, :-1]
    neighbours = np.stack([left, above, corner])
    predicted = np.choose(np.abs(left + above - corner - neighbours).argmin(0), neighbours)
    rows = np.insert((levels[1:, 1:] - predicted).astype(np.uint8).reshape(side, -1), 0, 4, axis=1)
    return png(rows, side, channels=3)


def textures(count: int, path: Path) -> None:
    """The files are links to one picture, to spare the disk. Neither program looks for equal images."""
    model = Model()
    picture = path.with_suffix(".png")
    picture.write_bytes(grainy_png(2048))
    meshes = []
    for i in range(count):
        link = path.with_suffix(f".{i}.png")
        link.unlink(missing_ok=True)
        link.hardlink_to(picture)
        texture = model.add("textures", {"source": model.add("images", {"uri": link.name})})
        meshes.append(model.mesh(model.sheet(8), baseColorTexture={"index": texture}))
    place_tiles(model, meshes)
    model.write(path)
