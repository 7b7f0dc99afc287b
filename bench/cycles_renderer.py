"""Blender's Cycles, with everything that would bias its picture turned off."""

import math
import tempfile
import time
from pathlib import Path
from typing import Any

import bpy
import model
import numpy as np
from images import Image
from measure import Frame, Job, RenderError

Y_UP_TO_Z_UP = model.affine(model.euler_matrix([90, 0, 0]), 0)

SETTINGS = {
    "use_light_tree": True,
    "debug_use_spatial_splits": True,
    "pixel_filter_type": "BOX",
    "use_denoising": False,
    "use_adaptive_sampling": False,
    "sample_clamp_direct": 0,
    "sample_clamp_indirect": 0,
    "blur_glossy": 0,
    "caustics_reflective": True,
    "caustics_refractive": True,
    "transparent_max_bounces": 1024,
}


def configure(scene: Any, job: Job) -> None:
    render = scene.render
    render.engine = "CYCLES"
    render.use_persistent_data = True
    render.use_compositing = render.use_sequencer = False
    render.resolution_x, render.resolution_y, render.resolution_percentage = job.width, job.height, 100
    render.image_settings.file_format, render.image_settings.color_depth = "OPEN_EXR", "32"
    # No bounces means direct light, which takes two segments.
    bounces = {f"{kind}_bounces": job.depth - 2 for kind in ("max", "diffuse", "glossy", "transmission")}
    for name, value in (SETTINGS | bounces).items():
        setattr(scene.cycles, name, value)


def choose_gpu(scene: Any, index: int) -> None:
    preferences = bpy.context.preferences.addons["cycles"].preferences
    preferences.compute_device_type = "CUDA"
    devices = preferences.get_devices_for_type("CUDA")
    cards = [device for device in devices if device.type == "CUDA"]
    if index >= len(cards):
        raise RenderError(f"Cycles finds {len(cards)} CUDA devices")
    for device in devices:
        device.use = device == cards[index]
    scene.cycles.device = "GPU"


def add_object(data: Any) -> Any:
    item = bpy.data.objects.new(data.name, data)
    bpy.context.scene.collection.objects.link(item)
    return item


def add_camera(camera: model.Camera) -> Any:
    lens = bpy.data.cameras.new("camera")
    lens.sensor_fit, lens.clip_start = "VERTICAL", 0.001
    lens.lens = lens.sensor_height / 2 / math.tan(camera.fovy / 2)
    item = add_object(lens)
    item.matrix_world = (Y_UP_TO_Z_UP @ camera.to_world).T.tolist()
    return item


def sky(path: Path) -> Any:
    world = bpy.data.worlds.new("sky")
    tree = world.node_tree
    texture = tree.nodes.new("ShaderNodeTexEnvironment")
    texture.image = bpy.data.images.load(str(path.resolve()))
    tree.links.new(texture.outputs["Color"], tree.nodes["Background"].inputs["Color"])
    return world


def principled_inputs(material: Any) -> Any:
    return next(node for node in material.node_tree.nodes if node.type == "BSDF_PRINCIPLED").inputs


def emit_from_front_only(material: Any) -> None:
    tree, strength = material.node_tree, principled_inputs(material)["Emission Strength"]
    geometry, front = tree.nodes.new("ShaderNodeNewGeometry"), tree.nodes.new("ShaderNodeMapRange")
    front.inputs["To Min"].default_value, front.inputs["To Max"].default_value = strength.default_value, 0
    tree.links.new(geometry.outputs["Backfacing"], front.inputs["Value"])
    tree.links.new(front.outputs["Result"], strength)
    material.cycles.emission_sampling = "FRONT"


def import_gltf(path: Path, source: model.Model) -> None:
    bpy.ops.import_scene.gltf(filepath=str(path))
    for material in {mesh.material for mesh in source.meshes if any(mesh.material.emission)}:
        if material.emission_texture:  # Nearly all black, so it is left for paths to hit.
            bpy.data.materials[material.name].cycles.emission_sampling = "NONE"
        else:
            emit_from_front_only(bpy.data.materials[material.name])


def plain_material(source: model.Material) -> Any:
    material = bpy.data.materials.new(source.name)
    values = {
        "Base Color": (*source.base_colour, 1),
        "Metallic": source.metallic,
        "Roughness": source.roughness,
        "Specular IOR Level": source.specular / 2,
        "Emission Color": (*source.emission, 1),
        "Emission Strength": 1,
    }
    for name, value in values.items():
        principled_inputs(material)[name].default_value = value
    material.cycles.emission_sampling = "FRONT"
    return material


def add_shapes(source: model.Model) -> None:
    turn = Y_UP_TO_Z_UP[:3, :3]
    for mesh in source.meshes:
        data = bpy.data.meshes.new("cube")
        data.from_pydata((mesh.positions @ turn.T).tolist(), [], mesh.triangles.tolist())
        data.materials.append(plain_material(mesh.material))
        add_object(data)
    for sphere in source.spheres:
        bpy.ops.mesh.primitive_ico_sphere_add(subdivisions=6, radius=sphere.radius, location=turn @ sphere.centre)
        bpy.context.object.data.shade_smooth()
        bpy.context.object.data.materials.append(plain_material(sphere.material))


def last_image() -> Image:
    """Python can reach a render's pixels only through a file."""
    with tempfile.TemporaryDirectory(prefix="fluence-bench-") as folder:
        path = f"{folder}/image.exr"
        bpy.data.images["Render Result"].save_render(path)
        image = bpy.data.images.load(path)
        width, height = image.size
        pixels = np.empty((height, width, 4), np.float32)
        image.pixels.foreach_get(pixels.ravel())
        bpy.data.images.remove(image)
    return pixels[::-1, :, :3]


class Cycles:
    def __init__(self, job: Job, device: str) -> None:
        self.description = f"Cycles of Blender {bpy.app.version_string} ({device})"
        bpy.ops.wm.read_factory_settings(use_empty=True)
        self.scene = bpy.context.scene
        configure(self.scene, job)
        if device != "cpu":
            choose_gpu(self.scene, int(device.removeprefix("cuda:")))
        source = model.read(job.file)
        if job.file.suffix == ".json":
            add_shapes(source)
        else:
            import_gltf(job.file, source)
        self.scene.camera = add_camera(source.camera)
        self.scene.world = sky(job.environment) if job.environment else None
        self.wall_time(1, 0)  # Loads the kernels and builds the BVH, which persist.

    def render(self, samples: int, seed: int) -> Frame:
        """Whatever a render of one sample also spends, on syncing the scene above all, is left out of the time."""
        overhead = self.wall_time(1, seed)
        seconds = self.wall_time(samples, seed) - overhead
        if seconds <= 0:
            raise RenderError(f"{samples} samples are too quick to time; raise --scale")
        return Frame(last_image(), seconds * samples / (samples - 1))

    def wall_time(self, samples: int, seed: int) -> float:
        self.scene.cycles.samples, self.scene.cycles.seed = samples, seed
        self.scene.update_tag()  # Or the persistent session keeps its old values.
        start = time.perf_counter()
        bpy.ops.render.render()
        return time.perf_counter() - start
