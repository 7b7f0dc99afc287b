"""A model as Mitsuba 3's shapes, BSDFs and emitters. A variant must be set first."""

import functools
from collections import defaultdict
from pathlib import Path
from typing import Any

import mitsuba as mi
import numpy as np
from model import Array, Material, Mesh, Model

Plugin = dict[str, Any]


def rgb(colour: Any) -> Plugin:
    return {"type": "rgb", "value": list(colour)}


# ---- Textures: 8 bits a channel as in the file, with glTF's factors multiplied in ----


def decode(encoded: bytes) -> Array:
    stream = mi.MemoryStream()
    stream.write(encoded)
    stream.seek(0)
    return np.array(mi.Bitmap(stream).convert(mi.Bitmap.PixelFormat.RGBA, mi.Struct.Type.UInt8, srgb_gamma=True))


def texture(texels: Array, *, is_colour: bool = False) -> Plugin:
    bitmap = mi.Bitmap(np.ascontiguousarray(texels.round(), np.uint8))
    bitmap.set_srgb_gamma(is_colour)
    return {"type": "bitmap", "bitmap": bitmap, "raw": not is_colour}


def colour_texture(encoded: bytes, factor: Any) -> Plugin:
    codes = np.arange(256) / 255
    linear = np.where(codes <= 0.04045, codes / 12.92, ((codes + 0.055) / 1.055) ** 2.4)
    scaled_codes = np.interp(np.outer(linear, factor), linear, np.arange(256)).round().astype(np.uint8)
    return texture(scaled_codes[decode(encoded)[..., :3], (0, 1, 2)], is_colour=True)


def sampled_by_area(radiance: Plugin) -> Any:
    """Hides a texture's variation from an emitter, which would otherwise trace a ray in UV space at every hit."""
    inner = mi.load_dict(radiance)

    class Uniform(mi.Texture):  # type: ignore[misc]
        def eval(self, interaction: Any, active: Any = True) -> Any:
            return inner.eval(interaction, active)

        def is_spatially_varying(self) -> bool:
            return False

    return Uniform(mi.Properties())


# ---- Materials ----


def reflector(material: Material) -> Plugin:
    """The cheapest BSDF that can stand for the material."""
    colour = material.base_colour
    base = colour_texture(material.base_texture, colour) if material.base_texture else rgb(colour)
    if material.metallic == 0 and material.specular == 0:
        return {"type": "diffuse", "reflectance": base}
    if material.metallic == 1 and material.roughness == 0:
        return {"type": "conductor", "specular_reflectance": base}
    plugin = {"type": "principled", "base_color": base, "specular": material.specular / 2}
    if not material.metallic_roughness_texture:
        return plugin | {"metallic": float(material.metallic), "roughness": float(material.roughness)}
    texels = decode(material.metallic_roughness_texture)
    metallic, roughness = texels[..., 2] * material.metallic, texels[..., 1] * material.roughness
    return plugin | {"metallic": texture(metallic), "roughness": texture(roughness)}


def bsdf(material: Material) -> Plugin:
    if material.is_glass:
        return {"type": "dielectric", "int_ior": 1.5, "ext_ior": 1.0}
    plugin = reflector(material)
    if material.normal_texture:
        normals = texture(decode(material.normal_texture)[..., :3])
        plugin = {"type": "normalmap", "normalmap": normals, "use_shadowing_function": False, "bsdf": plugin}
    plugin = {"type": "twosided", "bsdf": plugin}
    if material.alpha_cutoff is not None and material.base_texture:
        covered = decode(material.base_texture)[..., 3] >= 255 * material.alpha_cutoff
        plugin = {"type": "mask", "opacity": texture(covered * 255), "bsdf": plugin}
    return plugin


def emitter(mesh: Mesh) -> Plugin:
    """Picked in proportion to its power. A glowing texture is nearly all black, so it is left for paths to hit."""
    material = mesh.material
    if material.emission_texture:
        radiance = sampled_by_area(colour_texture(material.emission_texture, material.emission))
        return {"type": "area", "radiance": radiance, "sampling_weight": 0.0}
    a, b, c = mesh.positions[mesh.triangles.T]
    power = np.linalg.norm(np.cross(b - a, c - a), axis=1).sum() * np.mean(material.emission)
    return {"type": "area", "radiance": rgb(material.emission), "sampling_weight": float(power)}


# ---- Shapes ----


def merge(meshes: list[Mesh]) -> list[Mesh]:
    """One mesh for each material and set of attributes."""
    groups = defaultdict(list)
    for mesh in meshes:
        groups[mesh.material, mesh.normals is None, mesh.uvs is None].append(mesh)

    def joined(arrays: list[Any]) -> Any:
        return None if arrays[0] is None else np.concatenate(arrays)

    def join(group: list[Mesh]) -> Mesh:
        starts = np.cumsum([0, *(len(mesh.positions) for mesh in group[:-1])])
        return Mesh(
            material=group[0].material,
            positions=joined([mesh.positions for mesh in group]),
            triangles=joined([mesh.triangles + start for mesh, start in zip(group, starts, strict=True)]),
            normals=joined([mesh.normals for mesh in group]),
            uvs=joined([mesh.uvs for mesh in group]),
        )

    return [join(group) for group in groups.values()]


def write_ply(path: Path, mesh: Mesh) -> None:
    attributes = {"x y z": mesh.positions, "nx ny nz": mesh.normals, "u v": mesh.uvs}
    present = {names: values for names, values in attributes.items() if values is not None}
    header = ["ply", "format binary_little_endian 1.0", f"element vertex {len(mesh.positions)}"]
    header += [f"property float {name}" for names in present for name in names.split()]
    header += [f"element face {len(mesh.triangles)}", "property list uchar int vertex_indices", "end_header\n"]
    faces = np.empty(len(mesh.triangles), [("count", "u1"), ("indices", "<i4", 3)])
    faces["count"], faces["indices"] = 3, mesh.triangles
    vertices = np.hstack(list(present.values())).astype("<f4")
    path.write_bytes("\n".join(header).encode() + vertices.tobytes() + faces.tobytes())


def shapes(model: Model, folder: Path) -> list[Plugin]:
    """The meshes go through files in `folder`, which must last until the scene is loaded."""

    @functools.cache
    def shared_bsdf(material: Material) -> Any:
        return mi.load_dict(bsdf(material))

    plugins = []
    for index, mesh in enumerate(merge(model.meshes)):
        path = folder / f"{index}.ply"
        write_ply(path, mesh)
        is_flat = mesh.normals is None or not any(mesh.material.base_colour)  # Smooth normals would bend emission.
        plugin = {"type": "ply", "filename": str(path), "face_normals": is_flat, "bsdf": shared_bsdf(mesh.material)}
        plugins.append(plugin | ({"emitter": emitter(mesh)} if any(mesh.material.emission) else {}))
    for sphere in model.spheres:
        place = {"center": sphere.centre.tolist(), "radius": sphere.radius}
        plugins.append({"type": "sphere", **place, "bsdf": shared_bsdf(sphere.material)})
    return plugins
