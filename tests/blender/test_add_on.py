"""The add-on as a user meets it."""

import shutil
import subprocess
import sys
from pathlib import Path

import bpy

import fluence_export
from fluence_export import glb
from stage import Stage, add_box, add_light, link, surface

USE_INSTALLED = """
import bpy, os, sys
archive, kind, path = sys.argv[1:]
if kind == "extension":
    bpy.ops.extensions.package_install_files(filepath=archive, repo="user_default", enable_on_install=True)
else:
    bpy.ops.preferences.addon_install(filepath=archive)
    bpy.ops.preferences.addon_enable(module="fluence_export")
assert bpy.ops.export_scene.fluence(filepath=path) == {"FINISHED"}
os._exit(0)  # After any glTF export, bpy 4.2 crashes as it shuts down.
"""


class AddOn(Stage):
    def test_installs_either_way_and_exports_the_startup_scene(self):
        package = Path(fluence_export.__file__).parent
        archive = shutil.make_archive(self.folder / "add-on", "zip", package.parent, package.name)
        for kind in ("extension", "add-on"):
            (self.folder / kind).mkdir(exist_ok=True)
            command = [sys.executable, "-c", USE_INSTALLED, archive, kind, self.folder / f"{kind}.json"]
            profile = {"BLENDER_USER_RESOURCES": str(self.folder / kind)}
            result = subprocess.run(command, env=profile, capture_output=True, text=True, check=False)
            self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
            self.assertEqual([node["name"] for node in glb.read(self.folder / f"{kind}.glb")[0]["nodes"]], ["Cube"])

    def test_leaves_the_file_as_it_was(self):
        self.add_hdri("sky.png")
        add_box(0, 0, (1, 1, 1)).hide_render = True
        add_box(2, 0, (1, 1, 1)).data.materials.clear()
        bpy.ops.object.select_all(action="SELECT")

        def contents():
            data = bpy.data
            kinds = (data.objects, data.meshes, data.materials, data.collections, data.scenes)
            return [list(kind) for kind in (*kinds, bpy.context.selected_objects)]

        before = contents()
        self.export()
        self.assertEqual(contents(), before)

    def test_lists_what_it_cannot_carry(self):
        shader = surface(self.floor.active_material, "ShaderNodeBsdfPrincipled")
        tree = self.floor.active_material.node_tree
        tree.links.new(tree.nodes.new("ShaderNodeTexNoise").outputs["Color"], shader.inputs["Base Color"])
        self.add_hdri().inputs["Rotation"].default_value = (0.3, 0, 0)
        self.scene.camera.data.shift_x = 0.1
        self.scene.view_settings.view_transform = "Filmic"
        add_light("SUN", (0, 0, 0), angle=0.1)
        for i in range(32):
            link(add_light("POINT", (0, 0, 3)), include=[add_box(i, 0, (1, 1, 1))])
        self.export()
        expected = ["Noise Texture", "World: of the sky's Mapping", "Camera: lens shift", "Filmic", "SUN: a", "only 31"]
        for part in expected:
            self.assertIn(part, "\n".join(self.losses))
        self.assertEqual(len(self.losses), len(expected))

    def test_settings(self):
        self.scene.render.resolution_percentage = 50
        self.scene.view_settings.look = "AgX - Punchy"
        camera = self.export()["Camera"]
        found = [camera[key] for key in ("RES", "ITERATIONS", "DEPTH", "TONEMAP", "FILE")]
        self.assertEqual(found, [[32, 24], 256, 4, "agx-punchy", "scène 1"])

    def test_refuses_a_wrong_name_or_a_scene_with_no_camera(self):
        with self.assertRaisesRegex(fluence_export.ExportError, "must end in .json"):
            fluence_export.export_scene(self.folder / "scene.glb")
        self.scene.camera = None
        with self.assertRaisesRegex(fluence_export.ExportError, "no active camera"):
            self.export()
        self.assertEqual(list(self.folder.iterdir()), [])
