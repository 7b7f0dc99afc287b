"""The models that bench/load times. Each fills the square from -1 to 1 before its own camera."""

import math
from pathlib import Path
from typing import Any

import numpy as np
from gltf_writer import Gltf, Json, plastic, png
from model import unit
from numpy.typing import NDArray

JOINTS = 64


class Model(Gltf):
    def __init__(self) -> None:
        super().__init__()
        lens = {"type": "perspective", "perspective": {"yfov": 0.7, "znear": 0.1}}
        self.place(camera=self.add("cameras", lens), translation=[0, 0, 3])

    def sheet(self, triangles: int) -> Json:
        """A rippled square, as a primitive."""
        side = round(math.sqrt(triangles / 2)) + 1
        v, u = np.indices((side, side)).reshape(2, -1) / (side - 1)
        positions = np.stack([2 * u - 1, 2 * v - 1, 0.05 * np.sin(20 * u) * np.sin(20 * v)], 1)
        normals = np.stack([-np.cos(20 * u) * np.sin(20 * v), -np.sin(20 * u) * np.cos(20 * v), 2 + 0 * u], 1)
        corners = np.arange(side * side).reshape(side, side)[:-1, :-1].reshape(-1, 1)
        indices = corners + np.array([0, 1, side + 1, 0, side + 1, side])
        return self.primitive(indices, POSITION=positions, NORMAL=unit(normals), TEXCOORD_0=np.stack([u, v], 1))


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
    model.place(mesh=model.mesh(model.sheet(triangles), plastic()))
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
    model.place(mesh=model.mesh(primitive, plastic()), skin=model.add("skins", {"joints": bones}))
    model.write(path)


def instanced(count: int, path: Path) -> None:
    model = Model()
    centres, scales = tiles(count)
    model.place(
        mesh=model.mesh(model.sheet(200), plastic()), extensions=model.instances(TRANSLATION=centres, SCALE=scales)
    )
    model.write(path)


def nodes(count: int, path: Path) -> None:
    model = Model()
    place_tiles(model, [model.mesh(model.sheet(8), plastic())] * count)
    model.write(path)


def materials(count: int, path: Path) -> None:
    model = Model()
    place_tiles(
        model, [model.mesh(model.sheet(8), plastic(baseColorFactor=[i / count, 0.5, 0.5, 1])) for i in range(count)]
    )
    model.write(path)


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
        meshes.append(model.mesh(model.sheet(8), plastic(baseColorTexture={"index": texture})))
    place_tiles(model, meshes)
    model.write(path)
