"""The parts of a scene that is made of arrays. They mean what they would in a glTF."""

import ctypes
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._ndarrays import affine, array
from ._values import choice, number, numbers, whole


@dataclass(frozen=True, eq=False)
class Texture:
    """sRGB as a base colour or an emission, and otherwise linear."""

    texels: ArrayLike  # (height, width, 3 or 4), of uint8 or uint16, top row first.
    _: KW_ONLY
    wrap: Literal["repeat", "clamp", "mirror"] = "repeat"
    nearest: bool = False


@dataclass(frozen=True, kw_only=True, eq=False)
class Material:
    """glTF's metallic-roughness model. Colours are linear, and textures multiply their factors."""

    base_color: ArrayLike = (1, 1, 1)  # RGB or RGBA.
    alpha_mode: Literal["opaque", "mask", "blend"] = "opaque"
    alpha_cutoff: float = 0.5
    metallic: float = 0
    roughness: float = 0.5
    specular: float = 1
    ior: float = 1.5
    emission: ArrayLike = (0, 0, 0)
    transmission: float = 0
    solid: bool = False  # Transmission refracts into a volume; otherwise it crosses a thin wall.
    absorption: ArrayLike = (0, 0, 0)  # In that volume, per unit of length.
    double_sided: bool = True
    unlit: bool = False
    base_color_texture: Texture | None = None
    metallic_roughness_texture: Texture | None = None  # Roughness in green and metalness in blue.
    normal_texture: Texture | None = None
    emission_texture: Texture | None = None


@dataclass(frozen=True, eq=False)
class Mesh:
    positions: ArrayLike  # (vertices, 3).
    indices: ArrayLike | None = None  # (triangles, 3). By default every three vertices are a triangle.
    _: KW_ONLY
    normals: ArrayLike | None = None  # (vertices, 3). By default faces are flat.
    uvs: ArrayLike | None = None  # (vertices, 2), from a texture's top left corner.
    colors: ArrayLike | None = None  # (vertices, 3 or 4): linear floats from 0 to 1.
    material: Material = Material()
    transforms: ArrayLike | None = None  # Mesh to world: one 3x4 or 4x4 matrix, or (instances, ...) of them.


def _with_alpha(colors: NDArray[Any], opaque: float) -> NDArray[Any]:
    if colors.shape[-1] == 4:
        return colors
    return np.concatenate([colors, np.full((*colors.shape[:-1], 1), opaque, colors.dtype)], axis=-1)


def _indices(name: str, value: ArrayLike) -> NDArray[np.uint32]:
    given = np.asarray(value)
    if given.dtype.kind not in "iu":
        raise TypeError(f"{name} must hold integers, not {given.dtype}")
    if given.size and given.dtype != np.uint32:
        whole(name, given.min(), 0)
        whole(name, given.max(), 0)
    return array(name, given, np.uint32, (None, 3))


def _colors(name: str, value: ArrayLike, count: int) -> NDArray[np.float32]:
    given = np.asarray(value)
    if given.dtype.kind in "iu" and given.max(initial=0) > 1:
        raise ValueError(f"{name} must be linear and from 0 to 1, not levels up to {given.max()}")
    return _with_alpha(array(name, given, np.float32, (count, 3), (count, 4)), 1)


def _transforms(name: str, value: ArrayLike | None) -> NDArray[np.float64]:
    shapes = (3, 4), (4, 4), (None, 3, 4), (None, 4, 4)
    return affine(name, array(name, np.eye(4) if value is None else value, np.float64, *shapes)).reshape(-1, 3, 4)


def _numbered(name: str, item: Any, kind: type, known: dict[Any, int]) -> int:
    if not isinstance(item, kind):
        raise TypeError(f"{name} must be a fluence.{kind.__name__}, not {type(item).__name__}")
    return known.setdefault(item, len(known))


class Packed:
    """Meshes as a fluence_arrays, with all that it points to. Each material and texture is stored once."""

    def __init__(self, meshes: Sequence[Mesh]) -> None:
        self._kept: list[NDArray[Any]] = []
        self._materials: dict[Material, int] = {}
        self._textures: dict[Texture, int] = {}
        mesh_list = [self._mesh(f"meshes[{i}]", mesh) for i, mesh in enumerate(meshes)]
        instances = self._instances(meshes)
        materials = [self._material(f"materials[{i}]", material) for material, i in self._materials.items()]
        textures = [self._texture(f"textures[{i}]", texture) for texture, i in self._textures.items()]
        self.struct = _native.Arrays(
            meshes=(_native.Mesh * len(mesh_list))(*mesh_list),
            instances=ctypes.cast(self._keep(instances), ctypes.POINTER(_native.Instance)),
            materials=(_native.Material * len(materials))(*materials),
            textures=(_native.Texture * len(textures))(*textures),
            mesh_count=len(mesh_list),
            instance_count=whole("the number of instances", len(instances), 0),
            material_count=len(materials),
            texture_count=len(textures),
        )

    def _keep(self, values: NDArray[Any]) -> int:
        self._kept.append(values)
        return int(values.ctypes.data)

    def _mesh(self, name: str, mesh: Mesh) -> Any:
        if not isinstance(mesh, Mesh):
            raise TypeError(f"a scene comes from a path, bytes or fluence.Mesh objects, not {type(mesh).__name__}")
        positions = array(f"{name}.positions", mesh.positions, np.float32, (None, 3))
        count = whole(f"the number of {name}.positions", len(positions))
        packed = _native.Mesh(vertex_count=count, triangle_count=count // 3, positions=self._keep(positions))
        if mesh.indices is not None:
            indices = _indices(f"{name}.indices", mesh.indices)
            packed.triangle_count = whole(f"the number of {name}.indices", len(indices))
            packed.indices = self._keep(indices)
        elif count % 3:
            raise ValueError(f"{name} has no indices, so its {count} vertices must be a multiple of 3")
        if mesh.normals is not None:
            packed.normals = self._keep(array(f"{name}.normals", mesh.normals, np.float32, (count, 3)))
        if mesh.uvs is not None:
            packed.uvs = self._keep(array(f"{name}.uvs", mesh.uvs, np.float32, (count, 2)))
        if mesh.colors is not None:
            packed.colors = self._keep(_colors(f"{name}.colors", mesh.colors, count))
        return packed

    def _instances(self, meshes: Sequence[Mesh]) -> NDArray[Any]:
        transforms = [_transforms(f"meshes[{i}].transforms", mesh.transforms) for i, mesh in enumerate(meshes)]
        materials = [_numbered("a material", mesh.material, Material, self._materials) for mesh in meshes]
        counts = [len(matrices) for matrices in transforms]
        instances = np.empty(sum(counts), np.dtype(_native.Instance))
        if meshes:
            instances["mesh"] = np.repeat(np.arange(len(meshes)), counts)
            instances["material"] = np.repeat(materials, counts)
            np.concatenate(transforms, out=instances["transform"])
        return instances

    def _material(self, name: str, material: Material) -> Any:
        color = array(f"{name}.base_color", material.base_color, np.float32, (3,), (4,))
        packed = _native.library.fluence_default_material()
        packed.base_color = tuple(_with_alpha(color, 1).tolist())
        packed.alpha_mode = choice(f"{name}.alpha_mode", material.alpha_mode, "alpha")
        for key in ("alpha_cutoff", "metallic", "roughness", "specular", "ior", "transmission"):
            setattr(packed, key, number(f"{name}.{key}", getattr(material, key)))
        for key in ("emission", "absorption"):
            setattr(packed, key, numbers(f"{name}.{key}", getattr(material, key), 3))
        packed.solid, packed.double_sided, packed.unlit = material.solid, material.double_sided, material.unlit
        for key in ("base_color_texture", "metallic_roughness_texture", "normal_texture", "emission_texture"):
            if (texture := getattr(material, key)) is not None:
                setattr(packed, key, _numbered(f"{name}.{key}", texture, Texture, self._textures))
        return packed

    def _texture(self, name: str, texture: Texture) -> Any:
        given = np.asarray(texture.texels)
        if given.dtype.kind != "u" or given.itemsize > 2:
            raise TypeError(f"{name} must hold uint8 or uint16, not {given.dtype}")
        texels = array(name, given, f"u{given.itemsize}", (None, None, 3), (None, None, 4))
        return _native.Texture(
            width=whole(f"the width of {name}", texels.shape[1]),
            height=whole(f"the height of {name}", texels.shape[0]),
            texels=self._keep(_with_alpha(texels, np.iinfo(texels.dtype).max)),
            sixteen_bit=given.itemsize == 2,
            nearest=texture.nearest,
            wrap=choice(f"{name}.wrap", texture.wrap, "wrap"),
        )
