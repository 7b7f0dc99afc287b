"""The surfaces of lamps, each of unit width about the origin. Flat ones face -Z."""

import math
from dataclasses import dataclass

import bmesh
from mathutils import Vector, geometry

DISK_SIDES = 32
SPHERE_SUBDIVISIONS = 3  # 320 triangles.


@dataclass(frozen=True, eq=False)
class Shape:
    corners: list[Vector]  # Three a triangle.
    area: float


def shape_of(triangles: list[list[Vector]]) -> Shape:
    corners = [corner for triangle in triangles for corner in triangle]
    return Shape(corners, sum(geometry.area_tri(*triangle) for triangle in triangles))


def polygon(sides: int, radius: float) -> Shape:
    angles = [-(side + 0.5) * math.tau / sides for side in range(sides)]
    rim = [Vector((radius * math.cos(angle), radius * math.sin(angle), 0)) for angle in angles]
    return shape_of([[rim[0], rim[i], rim[i + 1]] for i in range(1, sides - 1)])


def sphere() -> Shape:
    mesh = bmesh.new()
    bmesh.ops.create_icosphere(mesh, subdivisions=SPHERE_SUBDIVISIONS, radius=0.5)
    shape = shape_of([[vertex.co.copy() for vertex in face.verts] for face in mesh.faces])
    mesh.free()
    return shape


SQUARE = polygon(4, math.sqrt(0.5))
DISK = polygon(DISK_SIDES, 0.5)
SPHERE = sphere()
