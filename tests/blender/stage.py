"""Building small scenes in Blender, and rendering them with both Cycles and Fluence."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

import bpy
import numpy as np

import fluence_export

WIDTH, HEIGHT, BLOCK = 64, 48, 8
TOLERANCE = 0.03


def diffuse(color):
    material = bpy.data.materials.new("Paint")
    shader = surface(material, "ShaderNodeBsdfDiffuse")
    shader.inputs["Color"].default_value = (*color, 1)
    return material


def surface(owner, kind):
    """Gives a material or a world one shader, and returns it."""
    if bpy.app.version < (5, 0):
        owner.use_nodes = True
    tree = owner.node_tree
    shader = tree.nodes.new(kind)
    tree.links.new(shader.outputs[0], tree.get_output_node("CYCLES").inputs["Surface"])
    return shader


def add_object(name, data, location, rotation=(0, 0, 0), **settings):
    obj = bpy.data.objects.new(name, data)
    obj.location, obj.rotation_euler = location, rotation
    for key, value in settings.items():
        setattr(data, key, value)
    bpy.context.scene.collection.objects.link(obj)
    return obj


def add_light(kind, location, rotation=(0, 0, 0), **settings):
    return add_object(kind, bpy.data.lights.new(kind, kind), location, rotation, **settings)


def add_shape(primitive, color, **settings):
    primitive(**settings)
    bpy.context.object.data.materials.append(diffuse(color))
    return bpy.context.object


def add_box(x, y, color):
    return add_shape(bpy.ops.mesh.primitive_cube_add, color, size=1.2, location=(x, y, 0.601), rotation=(0, 0, 0.5))


def collection_of(*objects):
    collection = bpy.data.collections.new("Group")
    for obj in objects:
        collection.objects.link(obj)
    return collection


def link(light, include=(), exclude=()):
    receivers = light.light_linking.receiver_collection = collection_of()
    for state, members in (("INCLUDE", include), ("EXCLUDE", exclude)):
        for member in members:
            is_object = isinstance(member, bpy.types.Object)
            (receivers.objects if is_object else receivers.children).link(member)
            entries = receivers.collection_objects if is_object else receivers.collection_children
            entries[len(entries) - 1].light_linking.link_state = state


def read_image(path):
    image = bpy.data.images.load(str(path))
    pixels = np.array(image.pixels).reshape(image.size[1], image.size[0], 4)[..., :3]
    bpy.data.images.remove(image)
    return pixels


def block_means(pixels):
    return pixels.reshape(pixels.shape[0] // BLOCK, BLOCK, -1, BLOCK, 3).mean(axis=(1, 3))


class Stage(unittest.TestCase):
    """A floor and a camera under a dim sky, with Cycles' biased shortcuts turned off."""

    def setUp(self):
        bpy.ops.wm.read_factory_settings(use_empty=True)
        kept = os.environ.get("FLUENCE_KEEP")
        self.folder = Path(kept or self.enterContext(tempfile.TemporaryDirectory())).absolute() / self._testMethodName
        self.folder.mkdir(parents=True, exist_ok=True)
        self.path = self.folder / "scène 1.json"
        self.scene = scene = bpy.context.scene
        scene.render.engine = "CYCLES"
        scene.render.resolution_x, scene.render.resolution_y = WIDTH, HEIGHT
        scene.render.dither_intensity = 0
        cycles = scene.cycles
        cycles.samples, cycles.max_bounces, cycles.pixel_filter_type = 256, 2, "BOX"
        cycles.use_denoising = cycles.use_adaptive_sampling = False
        cycles.sample_clamp_indirect = cycles.light_sampling_threshold = 0

        scene.world = bpy.data.worlds.new("World")
        self.background = surface(scene.world, "ShaderNodeBackground")
        self.background.inputs["Color"].default_value = (0.04, 0.05, 0.06, 1)
        self.floor = add_shape(bpy.ops.mesh.primitive_plane_add, (0.6, 0.6, 0.6), size=9)
        scene.camera = add_object("Camera", bpy.data.cameras.new("Camera"), (1, -7, 3.5), (1.2, 0.05, 0.15), lens=35)

    def add_hdri(self, name="sky.hdr"):
        """Each channel changes along another axis, and a bright patch casts shadows. Returns its Mapping node."""
        v, u = np.meshgrid((np.arange(64) + 0.5) / 64, (np.arange(128) + 0.5) / 128, indexing="ij")
        patch = 6 * np.exp(-((u - 0.3) ** 2 + (v - 0.75) ** 2) * 300)
        colors = [0.3 + 0.2 * np.cos(2 * np.pi * u), 0.3 + 0.2 * np.sin(2 * np.pi * u), 0.1 + 0.5 * v]
        image = bpy.data.images.new("Sky", 128, 64, float_buffer=name.endswith(".hdr"))
        image.pixels = np.dstack([*(color + patch for color in colors), np.ones_like(u)]).ravel()
        image.file_format = Path(name).suffix[1:].upper()
        image.save(filepath=str(self.folder / name))

        tree = self.scene.world.node_tree
        self.texture, mapping = tree.nodes.new("ShaderNodeTexEnvironment"), tree.nodes.new("ShaderNodeMapping")
        self.texture.image = bpy.data.images.load(str(self.folder / name))
        tree.links.new(tree.nodes.new("ShaderNodeTexCoord").outputs["Generated"], mapping.inputs["Vector"])
        tree.links.new(mapping.outputs[0], self.texture.inputs["Vector"])
        tree.links.new(self.texture.outputs[0], self.background.inputs["Color"])
        return mapping

    def export(self):
        self.losses = fluence_export.export_scene(self.path)
        return json.loads(self.path.read_text(encoding="utf-8"))

    def render_both(self, suffix):
        self.assertEqual(self.export() and self.losses, [])
        ours, theirs = self.folder / f"fluence{suffix}", self.folder / f"cycles{suffix}"
        command = [os.environ["FLUENCE"], "render", self.path, "--device", "cpu", "--strict", "--out", ours]
        result = subprocess.run(command, capture_output=True, text=True, check=False)
        self.assertEqual(result.returncode, 0, result.stderr)
        self.scene.render.image_settings.file_format = {".exr": "OPEN_EXR", ".png": "PNG"}[suffix]
        bpy.ops.render.render()
        bpy.data.images["Render Result"].save_render(str(theirs))
        return read_image(ours), read_image(theirs)

    def assert_matches_cycles(self, suffix=".exr"):
        ours, theirs = map(block_means, self.render_both(suffix))
        worst = np.abs(ours / theirs - 1).max()
        print(f"{self._testMethodName}: the worst block differs by {worst:.2%}")
        self.assertLess(worst, TOLERANCE)
