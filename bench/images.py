"""Reading and writing linear images, and measuring one against another."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Image = NDArray[np.float32]  # Rows, columns, RGB.

TRIMMED_SHARE = 0.001
BLOCK_SIDE = 32


def read_pfm(path: Path) -> Image:
    with path.open("rb") as file:
        if file.readline() != b"PF\n":
            raise ValueError(f"{path}: not a colour PFM")
        width, height = map(int, file.readline().split())
        byte_order = "<" if float(file.readline()) < 0 else ">"
        values = np.fromfile(file, f"{byte_order}f4")
    if values.size != width * height * 3:
        raise ValueError(f"{path}: cut short")
    return values.reshape(height, width, 3)[::-1]


def write_pfm(path: Path, image: Image) -> None:
    height, width, _ = image.shape
    path.write_bytes(f"PF\n{width} {height}\n-1\n".encode() + image[::-1].astype("<f4").tobytes())


def mean(image: Image) -> float:
    return float(image.mean(dtype=np.float64))


def relative_mse(image: Image, reference: Image) -> tuple[float, float]:
    """Over all but the worst 0.1 % of pixels, and over all of them."""
    errors = ((image - reference) ** 2 / (reference**2 + 0.01)).mean(axis=2, dtype=np.float64).ravel()
    kept = errors.size - int(errors.size * TRIMMED_SHARE)
    return float(np.partition(errors, kept - 1)[:kept].mean()), float(errors.mean())


@dataclass(frozen=True)
class Agreement:
    """Between two converged images made with different seeds."""

    mean_difference: float  # As a share of the mean.
    blocks_apart: int  # Those that differ by more than 1 % and by more than their noise.

    @property
    def holds(self) -> bool:
        return abs(self.mean_difference) <= 0.005 and self.blocks_apart == 0


def agreement(image: Image, plain: Image) -> Agreement:
    """A block's noise is five standard errors, judged from the differences of its own pixels."""
    grey, plain_grey = image.mean(axis=2, dtype=np.float64), plain.mean(axis=2, dtype=np.float64)
    apart = 0
    for top in range(0, grey.shape[0], BLOCK_SIDE):
        for left in range(0, grey.shape[1], BLOCK_SIDE):
            block = np.s_[top : top + BLOCK_SIDE, left : left + BLOCK_SIDE]
            difference = grey[block] - plain_grey[block]
            noise = 5 * difference.std() / np.sqrt(difference.size)
            apart += bool(abs(difference.mean()) > max(0.01 * plain_grey[block].mean(), noise))
    return Agreement(mean(image) / mean(plain) - 1, apart)
