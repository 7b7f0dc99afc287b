"""The whole export."""

import json
import os
from contextlib import closing
from pathlib import Path

import bpy

from .camera import export_camera
from .common import ExportError, Json, Losses
from .lamps import Lamp, LampFile, read_lamp
from .linking import Linking
from .meshes import Meshes
from .render_state import as_rendered
from .world import export_world


def mesh_object(path: Path) -> Json:
    return {"TYPE": "mesh", "FILE": path.name, "TRANS": [0, 0, 0], "ROTAT": [0, 0, 0], "SCALE": [1, 1, 1]}


def export_objects(depsgraph: bpy.types.Depsgraph, scene_path: Path, losses: Losses) -> list[Json]:
    mesh_path, lamp_path = scene_path.with_suffix(".glb"), scene_path.with_suffix(".lamps.glb")
    objects: list[Json] = []
    lamps: list[Lamp] = []
    with closing(Meshes(losses)) as meshes:
        for instance in depsgraph.object_instances:
            if instance.object.type != "LIGHT":
                meshes.add(instance)
            elif lamp := read_lamp(instance, losses):
                lamps.append(lamp)
        linking = Linking([lamp.original for lamp in lamps] + [each.original for each in meshes.placements], losses)
        if meshes.placements:
            meshes.write(mesh_path, linking)
            objects.append(mesh_object(mesh_path))
    if lamps:
        LampFile().write(lamp_path, lamps, linking)
        objects.append(mesh_object(lamp_path) | {"SIDES": "gltf", "LIGHT_ONLY": True})
    return objects


def export_scene(path: str | os.PathLike[str]) -> list[str]:
    """Writes the current frame of the open scene to `path`, a .json file, and its other files beside that.

    Returns a line for each thing that could not be carried. Raises ExportError or OSError.
    """
    scene_path = Path(bpy.path.abspath(os.fspath(path))).absolute()
    if scene_path.suffix.lower() != ".json":
        raise ExportError(f"{scene_path}: the name must end in .json")
    losses = Losses()
    with as_rendered() as depsgraph:
        camera = export_camera(depsgraph, scene_path.stem, losses)
        scene_path.parent.mkdir(parents=True, exist_ok=True)
        objects = export_objects(depsgraph, scene_path, losses)
    sky = export_world(bpy.context.scene.world, scene_path, losses)
    document = {"Camera": camera, "Environment": sky, "Materials": {}, "Objects": objects}
    scene_path.write_text(json.dumps(document, indent=4, ensure_ascii=False) + "\n", encoding="utf-8")
    return losses.lines()
