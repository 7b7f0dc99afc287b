"""A benchmark scene as plain arrays, for the rivals. It reads what the benchmark's files use, and no more."""

import itertools
import json
import math
import struct
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Json = dict[str, Any]
Colour = tuple[float, ...]

COMPONENT_TYPES = {5121: "u1", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
COMPONENT_COUNTS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3}
BLACK = (0.0, 0.0, 0.0)


@dataclass(frozen=True)
class Material:
    """In glTF's terms. Textures are encoded images."""

    name: str
    base_colour: Colour
    metallic: float = 0
    roughness: float = 1
    specular: float = 0
    is_glass: bool = False
    emission: Colour = BLACK
    alpha_cutoff: float | None = None
    base_texture: bytes | None = None
    metallic_roughness_texture: bytes | None = None
    normal_texture: bytes | None = None
    emission_texture: bytes | None = None


@dataclass(frozen=True)
class Mesh:
    """In world space."""

    material: Material
    positions: Array
    triangles: Array
    normals: Array | None = None
    uvs: Array | None = None


@dataclass(frozen=True)
class Sphere:
    material: Material
    centre: Array
    radius: float


@dataclass(frozen=True)
class Camera:
    to_world: Array  # It looks down -Z with +Y up.
    fovy: float  # In radians.


@dataclass(frozen=True)
class Model:
    camera: Camera
    meshes: list[Mesh]
    spheres: list[Sphere] = field(default_factory=list)


def read(path: Path) -> Model:
    return read_scene_json(path) if path.suffix == ".json" else Glb(path).model()


def affine(linear: Array, translation: Any) -> Array:
    matrix = np.identity(4)
    matrix[:3, :3], matrix[:3, 3] = linear, translation
    return matrix


def unit(vectors: Array) -> Array:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-30))


def quaternion_matrix(quaternion: Any) -> Array:
    *axis, w = quaternion
    cross = np.cross(np.identity(3), axis)
    return np.asarray(np.identity(3) + 2 * w * cross + 2 * cross @ cross)


# ---- Binary glTF ----


class Glb:
    def __init__(self, path: Path) -> None:
        data = path.read_bytes()
        (json_size,) = struct.unpack_from("<I", data, 12)
        self.document: Json = json.loads(data[20 : 20 + json_size])
        self.binary = data[28 + json_size :]
        self.materials = [self.material(material) for material in self.document["materials"]]

    def model(self) -> Model:
        document = self.document
        cameras, meshes = [], []
        for node, to_world in self.walk(document["scenes"][document.get("scene", 0)]["nodes"], np.identity(4)):
            if "camera" in node:
                cameras.append(Camera(to_world, document["cameras"][node["camera"]]["perspective"]["yfov"]))
            if "mesh" in node:
                meshes += [self.mesh(part, to_world) for part in document["meshes"][node["mesh"]]["primitives"]]
        return Model(cameras[0], meshes)

    def walk(self, indices: list[int], parent: Array) -> Iterator[tuple[Json, Array]]:
        for node in (self.document["nodes"][index] for index in indices):
            linear = quaternion_matrix(node.get("rotation", (0, 0, 0, 1))) * node.get("scale", 1)
            to_world = parent @ affine(linear, node.get("translation", 0))
            yield node, to_world
            yield from self.walk(node.get("children", []), to_world)

    def mesh(self, primitive: Json, to_world: Array) -> Mesh:
        arrays = {name: self.accessor(index) for name, index in primitive["attributes"].items()}
        linear = to_world[:3, :3]
        return Mesh(
            material=self.materials[primitive["material"]],
            positions=arrays["POSITION"] @ linear.T + to_world[:3, 3],
            triangles=self.accessor(primitive["indices"]).reshape(-1, 3).astype(np.int64),
            normals=unit(arrays["NORMAL"] @ np.linalg.inv(linear)) if "NORMAL" in arrays else None,
            uvs=arrays.get("TEXCOORD_0"),
        )

    def accessor(self, index: int) -> Array:
        accessor = self.document["accessors"][index]
        component, width = np.dtype(COMPONENT_TYPES[accessor["componentType"]]), COMPONENT_COUNTS[accessor["type"]]
        stride = self.document["bufferViews"][accessor["bufferView"]].get("byteStride", width * component.itemsize)
        data, offset = self.view(accessor["bufferView"]), accessor.get("byteOffset", 0)
        return np.ndarray((accessor["count"], width), component, data, offset, (stride, component.itemsize))

    def view(self, index: int) -> bytes:
        view = self.document["bufferViews"][index]
        start = view.get("byteOffset", 0)
        return self.binary[start : start + view["byteLength"]]

    def texture(self, slot: Json | None) -> bytes | None:
        if slot is None:
            return None
        return self.view(self.document["images"][self.document["textures"][slot["index"]]["source"]]["bufferView"])

    def material(self, material: Json) -> Material:
        def extension(name: str, key: str, default: float) -> float:
            return float(material.get("extensions", {}).get(f"KHR_materials_{name}", {}).get(key, default))

        pbr = material.get("pbrMetallicRoughness", {})
        strength = extension("emissive_strength", "emissiveStrength", 1)
        return Material(
            name=material.get("name", ""),
            base_colour=tuple(map(float, pbr.get("baseColorFactor", (1, 1, 1))[:3])),
            metallic=pbr.get("metallicFactor", 1),
            roughness=pbr.get("roughnessFactor", 1),
            specular=extension("specular", "specularFactor", 1),
            is_glass=extension("transmission", "transmissionFactor", 0) > 0,
            emission=tuple(strength * value for value in material.get("emissiveFactor", BLACK)),
            alpha_cutoff=material.get("alphaCutoff", 0.5) if material.get("alphaMode") == "MASK" else None,
            base_texture=self.texture(pbr.get("baseColorTexture")),
            metallic_roughness_texture=self.texture(pbr.get("metallicRoughnessTexture")),
            normal_texture=self.texture(material.get("normalTexture")),
            emission_texture=self.texture(material.get("emissiveTexture")),
        )


# ---- Scene JSON ----

CUBE_CORNERS = np.array(list(itertools.product((-0.5, 0.5), repeat=3)))
CUBE_FACES = np.array([(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)])
CUBE_TRIANGLES = CUBE_FACES[:, (0, 1, 2, 0, 2, 3)].reshape(-1, 3)


def read_scene_json(path: Path) -> Model:
    document = json.loads(path.read_text())
    materials = {name: json_material(name, material) for name, material in document["Materials"].items()}
    model = Model(json_camera(document["Camera"]), [])
    for item in document["Objects"]:
        material = materials[item["MATERIAL"]]
        if item["TYPE"] == "cube":
            linear = euler_matrix(item["ROTAT"]) * item["SCALE"]
            model.meshes.append(Mesh(material, CUBE_CORNERS @ linear.T + item["TRANS"], CUBE_TRIANGLES))
        elif item["TYPE"] == "sphere" and len(set(item["SCALE"])) == 1:
            model.spheres.append(Sphere(material, np.array(item["TRANS"]), item["SCALE"][0] / 2))
        else:
            raise ValueError(f"{path}: only cubes and round spheres are converted")
    return model


def json_material(name: str, material: Json) -> Material:
    colour = tuple(map(float, material["RGB"]))
    match material["TYPE"]:
        case "Diffuse":
            return Material(name, colour)
        case "Specular":
            return Material(name, colour, metallic=1, roughness=material.get("ROUGHNESS", 0))
        case "Emitting":
            return Material(name, BLACK, emission=tuple(value * material["EMITTANCE"] for value in colour))
    raise ValueError(f"material {name}: {material['TYPE']} is not converted")


def json_camera(camera: Json) -> Camera:
    back = unit(np.subtract(camera["EYE"], camera["LOOKAT"]))
    right = unit(np.cross(camera["UP"], back))
    axes = np.column_stack([right, np.cross(back, right), back])
    return Camera(affine(axes, camera["EYE"]), math.radians(camera["FOVY"]))


def euler_matrix(degrees: list[float]) -> Array:
    halves = np.radians(degrees) / 2
    x, y, z = (quaternion_matrix((*np.identity(3)[k] * np.sin(halves[k]), np.cos(halves[k]))) for k in range(3))
    return np.asarray(x @ y @ z)
