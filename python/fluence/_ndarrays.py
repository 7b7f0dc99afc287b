"""Python values to NumPy arrays that C can read."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray


def array(name: str, value: ArrayLike, dtype: DTypeLike, *shapes: tuple[int | None, ...]) -> NDArray[Any]:
    """Packed, and in one of the shapes, where None is any length."""
    found = np.asarray(value)
    if found.dtype.kind not in "biuf":
        raise TypeError(f"{name} must hold real numbers, not {found.dtype}")
    for shape in shapes:
        if len(shape) == found.ndim and all(a in (None, b) for a, b in zip(shape, found.shape, strict=True)):
            return np.require(found, dtype, ["C_CONTIGUOUS", "ALIGNED"])
    wanted = " or ".join(str(shape).replace("None", "n") for shape in shapes)
    raise ValueError(f"{name} must have the shape {wanted}, not {found.shape}")


def affine(name: str, matrices: NDArray[np.float64]) -> NDArray[np.float64]:
    """The top three rows. A fourth that is not 0, 0, 0, 1 is most often a transposed matrix's."""
    if matrices.shape[-2] == 4 and not (np.abs(matrices[..., 3, :] - (0, 0, 0, 1)) < 1e-4).all():
        raise ValueError(f"the last row of {name} must be 0, 0, 0, 1; is it transposed?")
    return matrices[..., :3, :]
