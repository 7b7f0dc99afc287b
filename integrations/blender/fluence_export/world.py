"""The world as a scene JSON's Environment."""

import math
import shutil
from pathlib import Path

import bpy

from .common import Json, Losses
from .shader_nodes import constant, output_node, source, source_node

LINEAR_SPACES = ("Linear Rec.709", "Non-Color")


def save_as_exr(image: bpy.types.Image, path: Path) -> None:
    settings = bpy.data.scenes.new("Fluence")
    try:
        settings.render.image_settings.file_format = "OPEN_EXR"
        image.save_render(str(path), scene=settings)
    finally:
        bpy.data.scenes.remove(settings)


def write_map(image: bpy.types.Image, scene_path: Path) -> Path | None:
    """A file that Fluence can read is copied as it is, and any other image is converted. None if it is missing."""
    original = Path(bpy.path.abspath(image.filepath, library=image.library))
    suffix = original.suffix.lower()
    is_plain = image.source == "FILE" and not image.is_dirty and image.colorspace_settings.name in LINEAR_SPACES
    if is_plain and suffix in (".hdr", ".exr") and (image.packed_file or original.is_file()):
        path = scene_path.with_suffix(f".sky{suffix}")
        if image.packed_file:
            path.write_bytes(image.packed_file.data)
        elif path.resolve() != original.resolve():
            shutil.copyfile(original, path)
        return path
    if image.size[0] == 0:
        return None
    path = scene_path.with_suffix(".sky.exr")
    save_as_exr(image, path)
    return path


def read_rotation(world: bpy.types.World, texture: bpy.types.Node, losses: Losses) -> float:
    """The turn about Z of the direction that is looked up, in radians."""
    angle = 0.0
    feed = source(texture.inputs["Vector"])
    while feed and feed.node.type == "MAPPING":
        mapping = feed.node
        rotation, scale = constant(mapping.inputs["Rotation"]), constant(mapping.inputs["Scale"])
        moves = mapping.vector_type in ("POINT", "TEXTURE") and constant(mapping.inputs["Location"]) != (0, 0, 0)
        if moves or not rotation or any(rotation[:2]) or not scale or not 0 < min(scale) == max(scale):
            losses.add(world, "of the sky's Mapping, only a fixed rotation about Z is kept")
        angle += (rotation[2] if rotation else 0) * (-1 if mapping.vector_type == "TEXTURE" else 1)
        feed = source(mapping.inputs["Vector"])
    if feed and not (feed.node.type == "TEX_COORD" and feed.name in ("Generated", "Object")):
        losses.add(world, f"the sky's coordinates from the {feed.node.bl_label} node are left out")
    return angle


def read_color(world: bpy.types.World, socket: bpy.types.NodeSocket, scene_path: Path, losses: Losses) -> Json:
    texture = source_node(socket)
    if not texture or constant(socket):
        return {"RGB": constant(socket)}
    if texture.type != "TEX_ENVIRONMENT" or texture.projection != "EQUIRECTANGULAR":
        losses.add(world, f"the sky's {texture.bl_label} node is left out; bake it to an equirectangular image")
    elif texture.image and (path := write_map(texture.image, scene_path)):
        return {"FILE": path.name, "ROTATION": math.degrees(read_rotation(world, texture, losses))}
    else:
        losses.add(world, "the sky's image is missing")
    return {"RGB": socket.default_value[:3]}


def export_world(world: bpy.types.World | None, scene_path: Path, losses: Losses) -> Json:
    black = {"RGB": [0, 0, 0]}
    if not world:
        return black
    output = output_node(world)
    if not output:
        return {"RGB": list(world.color)}
    if source(output.inputs["Volume"]):
        losses.add(world, "the world's Volume is left out")
    if not all(getattr(world.cycles_visibility, kind) for kind in ("camera", "diffuse", "glossy", "transmission")):
        losses.add(world, "every ray sees the sky, whatever its Ray Visibility")
    shader = source_node(output.inputs["Surface"])
    if not shader:
        return black
    if shader.type not in ("BACKGROUND", "EMISSION"):
        losses.add(world, "the world's surface is not one Background shader, so the sky is black")
        return black
    strength = constant(shader.inputs["Strength"])
    if not strength:
        losses.add(world, "the nodes that feed the sky's Strength are left out")
    return read_color(world, shader.inputs["Color"], scene_path, losses) | {
        "STRENGTH": max(strength[0] if strength else shader.inputs["Strength"].default_value, 0)
    }
