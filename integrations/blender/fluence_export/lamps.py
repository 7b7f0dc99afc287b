"""Lights, in a GLB of their own: one-sided emitters for those with a size, and punctual lights for the rest."""

import math
import struct
from dataclasses import dataclass
from pathlib import Path

import bpy
from mathutils import Matrix, Vector

from . import glb
from .common import Z_UP_TO_Y_UP, Json, Losses
from .lamp_shapes import DISK, SPHERE, SQUARE, Shape
from .linking import Linking
from .shader_nodes import constant, output_node, source_node

LUMENS_PER_WATT = 683  # A scene JSON divides punctual lights by this.
GLTF_FLOAT = 5126


@dataclass(frozen=True)
class Lamp:
    original: bpy.types.Object
    to_world: Matrix
    color: Vector  # At most 1.
    strength: float  # Radiance if it has a shape; else radiant intensity, or a sun's irradiance.
    shape: Shape | None
    punctual: Json


def node_tint(obj: bpy.types.Object, losses: Losses) -> Vector:
    output = output_node(obj.data)
    if not output:
        return Vector((1, 1, 1))
    shader = source_node(output.inputs["Surface"])
    if shader and shader.type == "EMISSION":
        color, strength = constant(shader.inputs["Color"]), constant(shader.inputs["Strength"])
        if color and strength:
            return Vector(color) * strength[0]
    losses.add(obj.original, "the light's nodes are left out")
    return Vector((1, 1, 1))


def read_power(obj: bpy.types.Object, to_world: Matrix, losses: Losses) -> Vector:
    """In watts, or for a sun in watts a square metre."""
    light = obj.data
    power = Vector(light.color) * node_tint(obj, losses) * light.energy
    if bpy.app.version >= (4, 5):
        power *= 2**light.exposure * (1 if light.normalize else light.area(matrix_world=to_world))
        if light.use_temperature:
            power *= Vector(light.temperature_color)
    if min(power) < 0:
        losses.add(obj.original, "negative light is left out")
    return Vector([max(channel, 0) for channel in power])


def read_surface(light: bpy.types.Light, to_world: Matrix) -> tuple[Shape | None, Matrix, float]:
    """The shape, where it goes and its area there."""
    if light.type == "AREA":
        shape = SQUARE if light.shape in ("SQUARE", "RECTANGLE") else DISK
        height = light.size_y if light.shape in ("RECTANGLE", "ELLIPSE") else light.size
        placed = to_world @ Matrix.Diagonal((light.size, height, 1, 1))
        return shape, placed, shape.area * placed.col[0].xyz.cross(placed.col[1].xyz).length
    if light.type == "POINT" and light.shadow_soft_size > 0:
        width = 2 * light.shadow_soft_size
        return SPHERE, Matrix.Translation(to_world.translation) @ Matrix.Scale(width, 4), SPHERE.area * width**2
    return None, to_world, 0


def read_punctual(light: bpy.types.Light) -> Json:
    if light.type != "SPOT":
        return {"type": "directional" if light.type == "SUN" else "point"}
    # Cycles' blend is a share of the range of the cosine, not of the angle.
    outer = min(light.spot_size, math.pi) / 2
    inner = math.acos(min(math.cos(outer) + light.spot_blend * (1 - math.cos(outer)), 1))
    return {"type": "spot", "spot": {"innerConeAngle": min(inner, outer), "outerConeAngle": outer}}


def list_losses(obj: bpy.types.Object, to_world: Matrix, losses: Losses) -> None:
    light, scale = obj.data, [abs(factor) for factor in to_world.to_scale()]
    spot = light.type == "SPOT"
    losses.add_those(
        obj.original,
        {
            "an area light's Spread is taken as 180°": light.type == "AREA" and light.spread < math.radians(179),
            "a spot's Radius is taken as 0, so its shadows are sharp": spot and light.shadow_soft_size > 0,
            "scale does not stretch a spot's cone": spot and max(scale) > 1.01 * min(scale),
            "a sun's Angle is taken as 0, so its shadows are sharp": light.type == "SUN" and light.angle > 0,
            "the light casts shadows, though they are turned off": not light.use_shadow,
            "the camera does not see lights": obj.visible_camera and light.type in ("AREA", "POINT"),
            "it lights every kind of surface, whatever its Ray Visibility": not (
                obj.visible_diffuse and obj.visible_glossy and obj.visible_transmission
            ),
        },
    )


def read_lamp(instance: bpy.types.DepsgraphObjectInstance, losses: Losses) -> Lamp | None:
    """None for a light that gives none."""
    obj, light = instance.object, instance.object.data
    if light.type == "AREA" and light.cycles.is_portal:
        return None
    power = read_power(obj, instance.matrix_world, losses)
    shape, to_world, area = read_surface(light, instance.matrix_world)
    if max(power) == 0 or (shape and area == 0):
        return None
    list_losses(obj, instance.matrix_world, losses)
    spread_over = math.pi * area if shape else 1 if light.type == "SUN" else 4 * math.pi
    color = Vector([channel / max(power) for channel in power])
    return Lamp(obj.original, Z_UP_TO_Y_UP @ to_world, color, max(power) / spread_over, shape, read_punctual(light))


class LampFile:
    def __init__(self) -> None:
        self._lights: list[Json] = []
        self._lists: dict[str, list[Json]] = {"meshes": [], "materials": [], "accessors": [], "bufferViews": []}
        self._mesh_indices: dict[tuple[object, ...], int] = {}
        self._accessor_indices: dict[Shape, int] = {}
        self._binary = b""

    def _append(self, kind: str, item: Json) -> int:
        self._lists[kind].append(item)
        return len(self._lists[kind]) - 1

    def _accessor(self, shape: Shape) -> int:
        if shape not in self._accessor_indices:
            data = b"".join(struct.pack("<3f", *corner) for corner in shape.corners)
            view = self._append("bufferViews", {"buffer": 0, "byteOffset": len(self._binary), "byteLength": len(data)})
            self._binary += data
            axes = list(zip(*shape.corners, strict=True))
            accessor = {"bufferView": view, "componentType": GLTF_FLOAT, "type": "VEC3", "count": len(shape.corners)}
            bounds = {"min": list(map(min, axes)), "max": list(map(max, axes))}
            self._accessor_indices[shape] = self._append("accessors", accessor | bounds)
        return self._accessor_indices[shape]

    def _emitter(self, lamp: Lamp, shape: Shape) -> Json:
        key = (shape, lamp.strength, *lamp.color)
        if key not in self._mesh_indices:
            material = {
                "pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 1]},
                "emissiveFactor": list(lamp.color),
                "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": lamp.strength}},
            }
            part = {"attributes": {"POSITION": self._accessor(shape)}, "material": self._append("materials", material)}
            self._mesh_indices[key] = self._append("meshes", {"primitives": [part]})
        return {"mesh": self._mesh_indices[key]}

    def _punctual(self, lamp: Lamp) -> Json:
        self._lights.append(lamp.punctual | {"color": list(lamp.color), "intensity": lamp.strength * LUMENS_PER_WATT})
        return {"extensions": {"KHR_lights_punctual": {"light": len(self._lights) - 1}}}

    def write(self, path: Path, lamps: list[Lamp], linking: Linking) -> None:
        nodes = [
            glb.node(lamp.original.name, lamp.to_world, {"lightGroup": linking.group(lamp.original)})
            | (self._emitter(lamp, lamp.shape) if lamp.shape else self._punctual(lamp))
            for lamp in lamps
        ]
        document = {
            "asset": {"version": "2.0"},
            "extensionsUsed": ["KHR_lights_punctual", "KHR_materials_emissive_strength"],
            "extensions": {"KHR_lights_punctual": {"lights": self._lights}} if self._lights else {},
            "buffers": [{"byteLength": len(self._binary)}] if self._binary else [],
        }
        glb.write(path, document | self._lists, nodes, self._binary)
