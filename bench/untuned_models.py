"""Models that the kernels have not been tuned on. Each stands on a floor, before the camera of a load_models.Model."""

import math
from pathlib import Path

import numpy as np
from gltf_writer import plastic, png
from load_models import Model
from model import unit

FLOOR = -0.7
UPRIGHT_TO_FLAT = [-math.sqrt(0.5), 0, 0, math.sqrt(0.5)]


def staged() -> Model:
    model = Model()
    floor = model.mesh(model.sheet(2), plastic(baseColorFactor=[0.4, 0.35, 0.3, 1]))
    model.place(mesh=floor, translation=[0, FLOOR, 0], rotation=UPRIGHT_TO_FLAT, scale=[3, 3, 1e-3])
    return model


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
    primitive = model.primitive(indices, POSITION=positions.reshape(-1, 3), TEXCOORD_0=np.tile(square, (count, 1)))
    image = model.add("images", {"bufferView": model.view(twig_png(512)), "mimeType": "image/png"})
    leaves = plastic(baseColorTexture={"index": model.add("textures", {"source": image})})
    model.place(mesh=model.mesh(primitive, leaves | {"alphaMode": "MASK", "doubleSided": True}))
    model.write(path)


def glass(path: Path) -> None:
    """A block of solid glass balls, five deep."""
    model = staged()
    solid = {"KHR_materials_transmission": {"transmissionFactor": 1}, "KHR_materials_volume": {"thicknessFactor": 1}}
    mesh = model.mesh(model.ball(24), plastic(roughnessFactor=0) | {"extensions": solid})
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
    mesh = model.mesh(model.ball(32, 0.15), plastic(baseColorFactor=[0.7, 0.5, 0.4, 1], roughnessFactor=0.4))
    model.place(mesh=mesh, extensions=model.instances(**placements))
    model.write(path)


MAKERS = {"foliage": foliage, "glass": glass, "crowd": crowd}
