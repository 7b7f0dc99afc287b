"""Geometry. Blender's glTF exporter writes each distinct mesh once, and the nodes that place them are ours."""

from dataclasses import dataclass
from pathlib import Path

import bpy
from mathutils import Matrix

from . import glb
from .common import Z_UP_TO_Y_UP, Json, Losses
from .linking import Linking
from .materials import exportable

LOST_TYPES = {"CURVES", "POINTCLOUD", "VOLUME", "GREASEPENCIL", "GPENCIL"}
RAY_KINDS = ("camera", "diffuse", "glossy", "transmission", "shadow")


@dataclass(frozen=True)
class Placement:
    model: bpy.types.Object  # Holds the evaluated mesh.
    original: bpy.types.Object
    instancer: bpy.types.Object | None
    to_world: Matrix


def list_losses(obj: bpy.types.Object, losses: Losses) -> None:
    losses.add_those(
        obj,
        {
            "every ray sees it, whatever its Ray Visibility": not all(getattr(obj, f"visible_{k}") for k in RAY_KINDS),
            "a holdout or shadow catcher is drawn like any object": obj.is_holdout or obj.is_shadow_catcher,
            "hair is left out": any(system.settings.render_type == "PATH" for system in obj.particle_systems),
        },
    )


class Meshes:
    """Keeps copies of what is drawn in the open file, until it is closed."""

    def __init__(self, losses: Losses) -> None:
        self.placements: list[Placement] = []
        self._losses = losses
        self._temporaries: list[bpy.types.ID] = []
        self._models: dict[tuple[object, ...], bpy.types.Object] = {}
        self._materials: dict[bpy.types.Material | None, bpy.types.Material] = {}
        self._checked: set[bpy.types.Object] = set()

    def close(self) -> None:
        bpy.data.batch_remove(self._temporaries)

    def add(self, instance: bpy.types.DepsgraphObjectInstance) -> None:
        """Curves, text and metaballs come twice: as themselves, and as an instance of their mesh."""
        obj, original = instance.object, instance.object.original
        if obj.type in LOST_TYPES:
            self._losses.add(original, "hair curves, point clouds, volumes and Grease Pencil are left out")
        if obj.type != "MESH" or not instance.show_self or not obj.data.polygons:
            return
        if original not in self._checked:
            self._checked.add(original)
            list_losses(original, self._losses)
        instancer = instance.parent.original if instance.parent else None
        self.placements.append(Placement(self._model(obj), original, instancer, instance.matrix_world.copy()))

    def _model(self, evaluated: bpy.types.Object) -> bpy.types.Object:
        materials = [slot.material and slot.material.original for slot in evaluated.material_slots] or [None]
        key = (evaluated.data.as_pointer(), *materials)
        if key not in self._models:
            mesh = bpy.data.meshes.new_from_object(evaluated)
            self._models[key] = bpy.data.objects.new(f"Fluence {len(self._models)}", mesh)
            self._temporaries += [mesh, self._models[key]]
            while len(mesh.materials) < len(materials):
                mesh.materials.append(None)
            for slot, material in enumerate(materials):
                mesh.materials[slot] = self._material(bpy.context.view_layer.material_override or material)
        return self._models[key]

    def _material(self, material: bpy.types.Material | None) -> bpy.types.Material:
        if material not in self._materials:
            self._materials[material] = exportable(material, self._temporaries, self._losses)
        return self._materials[material]

    def _export_models(self, path: Path) -> None:
        collection = bpy.data.collections.new("Fluence")
        self._temporaries.append(collection)
        for model in self._models.values():
            collection.objects.link(model)
        bpy.context.scene.collection.children.link(collection)
        bpy.ops.export_scene.gltf(
            filepath=str(path),
            export_format="GLB",
            collection=collection.name,
            use_active_scene=True,
            export_animations=False,
            export_morph=False,
            export_skins=False,
            export_all_vertex_colors=False,
        )

    def write(self, path: Path, linking: Linking) -> None:
        self._export_models(path)
        document, binary = glb.read(path)
        mesh_indices = {node["name"]: node["mesh"] for node in document["nodes"] if "mesh" in node}
        y_up_to_z_up = Z_UP_TO_Y_UP.transposed()  # The exporter has turned the vertices.
        nodes: list[Json] = []
        for each in self.placements:
            links = {
                "lightGroup": linking.group(each.original),
                "lightMask": linking.mask(each.original, each.instancer),
            }
            node = glb.node(each.original.name, Z_UP_TO_Y_UP @ each.to_world @ y_up_to_z_up, links)
            nodes.append(node | {"mesh": mesh_indices[each.model.name]})
        glb.write(path, document, nodes, binary)
