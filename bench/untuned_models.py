"""Models that the kernels have not been tuned on. Each stands on a floor, before the camera of a load_models.Model."""

import math
from pathlib import Path
from typing import Any

import numpy as np
from load_models import Model, png
from numpy.typing import NDArray

FLOOR = -0.7
UPRIGHT_TO_FLAT = [-math.sqrt(0.5), 0, 0, math.sqrt(0.5)]


def staged() -> Model:
    model = Model()
    floor = model.mesh(model.sheet(2), baseColorFactor=[0.4, 0.35, 0.3, 1])
    model.place(mesh=floor, translation=[0, FLOOR, 0], rotation=UPRIGHT_TO_FLAT, scale=[3, 3, 1e-3])
    return model


def unit(vectors: NDArray[Any]) -> NDArray[Any]:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))


def ball(model: Model, rings: int, ripple: float = 0) -> dict[str, Any]:
    """Of radius 1, as a primitive."""
    sectors = 2 * rings
    v, u = np.indices((rings + 1, sectors + 1)).reshape(2, -1) * np.pi / rings
    normals = np.stack([np.sin(v) * np.sin(u), np.cos(v), np.sin(v) * np.cos(u)], 1)
    positions = normals * (1 + ripple * np.sin(5 * u) * np.sin(6 * v))[:, None]
    corners = (np.arange(rings)[:, None] * (sectors + 1) + np.arange(sectors)).reshape(-1, 1)
    indices = corners + np.array([0, sectors + 1, 1, 1, sectors + 1, sectors + 2])
    attributes = {"POSITION": model.accessor(positions), "NORMAL": model.accessor(normals)}
    return {"attributes": attributes, "indices": model.accessor(indices.ravel(), "uint32")}


def twig_png(side: int) -> bytes:
    """Five leaves, which cover a third of the square."""
    y, x = (np.indices((side, side)) + 0.5) / side - 0.5
    angle, radius = np.arctan2(y, x), np.hypot(x, y)
    covered = radius < 0.47 * np.abs(np.cos(2.5 * angle)) ** 0.7
    texels = np.stack([70 + 120 * radius, 130 + 150 * radius, 40 + 0 * radius, 255 * covered], -1).astype(np.uint8)
    return png(np.insert(texels.reshape(side, -1), 0, 0, axis=1), side, channels=4)


def foliage(path: Path) -> None:
    """A hundred thousand cut-out cards, in thirty crowns."""
    model, random, count = staged(), np.random.default_rng(1), 100_000
    crowns = random.uniform([-2.2, -0.3, -2.5], [2.2, 0.7, 0.4], (30, 3))
    centres = crowns[random.integers(0, len(crowns), count)] + 0.16 * random.standard_normal((count, 3))
    across = unit(random.standard_normal((count, 3)))
    along = unit(np.cross(across, random.standard_normal((count, 3))))
    square = np.array([[0, 0], [1, 0], [1, 1], [0, 1]])
    positions = centres[:, None] + 0.05 * (square - 0.5) @ np.stack([across, along], 1)
    indices = 4 * np.arange(count)[:, None] + [0, 1, 2, 0, 2, 3]
    attributes = {"POSITION": positions.reshape(-1, 3), "TEXCOORD_0": np.tile(square, (count, 1))}
    primitive = {
        "attributes": {name: model.accessor(values) for name, values in attributes.items()},
        "indices": model.accessor(indices.ravel(), "uint32"),
    }
    image = model.add("images", {"bufferView": model.view(twig_png(512)), "mimeType": "image/png"})
    model.place(mesh=model.mesh(primitive, baseColorTexture={"index": model.add("textures", {"source": image})}))
    model.root["materials"][-1] |= {"alphaMode": "MASK", "doubleSided": True}
    model.write(path)


def glass(path: Path) -> None:
    """A block of solid glass balls, five deep."""
    model = staged()
    mesh = model.mesh(ball(model, 24), roughnessFactor=0)
    extensions = {
        "KHR_materials_transmission": {"transmissionFactor": 1},
        "KHR_materials_volume": {"thicknessFactor": 1},
    }
    model.root["materials"][-1]["extensions"] = extensions
    model.root["extensionsUsed"] = list(extensions)
    for x, y, z in np.ndindex(10, 5, 5):
        model.place(mesh=mesh, translation=[0.32 * (x - 4.5), FLOOR + 0.32 * (y + 0.5), -0.32 * z], scale=[0.155] * 3)
    model.write(path)


def crowd(path: Path) -> None:
    """Fifty thousand instances of a pebble: 200 million triangles, too many to flatten."""
    model, random, count = staged(), np.random.default_rng(1), 50_000
    placements = {
        "TRANSLATION": random.uniform([-2.5, FLOOR, -3], [2.5, 0.2, 1], (count, 3)),
        "ROTATION": unit(random.standard_normal((count, 4))),
        "SCALE": random.uniform(0.01, 0.035, (count, 3)),
    }
    attributes = {name: model.accessor(values) for name, values in placements.items()}
    model.root["extensionsUsed"] = ["EXT_mesh_gpu_instancing"]
    mesh = model.mesh(ball(model, 32, 0.15), baseColorFactor=[0.7, 0.5, 0.4, 1], roughnessFactor=0.4)
    model.place(mesh=mesh, extensions={"EXT_mesh_gpu_instancing": {"attributes": attributes}})
    model.write(path)


MAKERS = {"foliage": foliage, "glass": glass, "crowd": crowd}
