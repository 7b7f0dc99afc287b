import os
import re
import subprocess
import warnings
import zlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from models import INDICES, POSITIONS, ROOT, SMALL, UVS, InFolder, square_glb, write_sky
from numpy.testing import assert_allclose, assert_array_equal

import fluence
from fluence import Camera, Material, Mesh, Texture


def run_program(flags):
    command = [os.environ["FLUENCE"], "render", "model.glb", "--res=24x16", "--spp=4", *flags.split()]
    subprocess.run(command, check=True, capture_output=True)


def first_pixel_of_png(path):
    """No filter changes it."""
    data, packed = Path(path).read_bytes()[8:], b""
    while data:
        size = int.from_bytes(data[:4], "big")
        packed += data[8 : 8 + size] if data[4:8] == b"IDAT" else b""
        data = data[12 + size :]
    return list(zlib.decompress(packed)[1:5])


class Pictures(InFolder):
    def test_a_frame_is_the_programs(self):
        camera = Camera(eye=(1, 2, 3), look_at=(0, 0.25, 0), fovy=30, lens="thin", aperture=0.1, focus=3)
        options = {"env": (1, 0.5, 0.25), "env_strength": 2, "seed": 3, "depth": 3, "tonemap": "aces", "exposure": 0.5}
        frame = fluence.render("model.glb", camera, out=["a.png", "a.npy", "a.exr"], layers="all", **options, **SMALL)
        run_program(
            "--eye=1,2,3 --look-at=0,0.25,0 --fovy=30 --lens=thin --aperture=0.1 --focus=3 --env=1,0.5,0.25 "
            "--env-strength=2 --seed=3 --depth=3 --tonemap=aces --exposure=0.5 --aov=all -o b.png -o b.npy -o b.exr"
        )
        assert_array_equal(frame.color, np.load("b.npy"))
        assert_array_equal(frame.alpha, np.ones((16, 24)))
        self.assertEqual(len(frame.layers), 13)
        for name, layer in frame.layers.items():
            expected = np.load(f"b.{name}.npy")
            assert_array_equal(layer, expected, name)
            self.assertEqual(layer.dtype, expected.dtype)
        for name in ("png", "exr", "depth.npy"):
            self.assertEqual(Path(f"a.{name}").read_bytes(), Path(f"b.{name}").read_bytes(), name)
        self.assertEqual(frame.rgba8[0, 0].tolist(), [*first_pixel_of_png("b.png")[:3], 255])
        assert_allclose(frame.camera.pose[:, 3], (1, 2, 3, 1))
        self.assertEqual(frame.stats.spp, 4)

    def test_layers_lie_beside_a_picture_unless_an_exr_holds_them(self):
        fluence.render("model.glb", out="alone.png", layers="depth", **SMALL)
        fluence.render("model.glb", out=["held.png", "held.exr"], layers="depth", **SMALL)
        self.assertTrue(Path("alone.depth.npy").exists())
        self.assertFalse(Path("held.depth.npy").exists())

    def test_an_orthographic_camera(self):
        camera = Camera(eye=(0, 0, 9), look_at=(0, 0, 0), ortho_height=4)
        self.assertEqual(fluence.render("model.glb", camera, transparent=True, **SMALL).alpha.sum(), 8 * 8)

    def test_transparency_and_background(self):
        frame = fluence.render("model.glb", transparent=True, **SMALL)
        self.assertEqual((frame.alpha[0, 0], frame.alpha[8, 12]), (0, 1))
        self.assertEqual((frame.rgba8[0, 0, 3], frame.rgba8[8, 12, 3]), (0, 255))
        backed = fluence.render("model.glb", background=(10, 20, 30), **SMALL)
        self.assertEqual(backed.rgba8[0, 0].tolist(), [10, 20, 30, 255])

    def test_every_source_gives_the_same_picture(self):
        material = Material(base_color=(0.5, 0.25, 1))
        scattered = np.asfortranarray(POSITIONS.astype(">f8"))
        sources = [
            Path("model.glb"),
            square_glb(),
            memoryview(bytearray(square_glb())),
            Mesh(scattered, INDICES.tolist(), material=material),
            (mesh for mesh in [Mesh(POSITIONS, INDICES, material=material, transforms=np.eye(4)[None])]),
        ]
        expected = fluence.render("model.glb", **SMALL).color
        for source in sources:
            assert_array_equal(fluence.render(source, **SMALL).color, expected)

    def test_textures_colors_and_instances(self):
        texture = Texture(np.array([[[65535, 0, 0]], [[0, 0, 65535]]], np.uint16), nearest=True)
        moves = np.tile(np.eye(4), (2, 1, 1))
        moves[:, 0, 3] = -3, 3
        meshes = [
            Mesh(POSITIONS, INDICES, uvs=UVS, material=Material(unlit=True, base_color_texture=texture)),
            Mesh(POSITIONS, INDICES, colors=[[0, 0.5, 0]] * 4, material=Material(unlit=True), transforms=moves),
        ]
        camera = Camera(pose=[[1, 0, 0, 0], [0, -1, 0, 0], [0, 0, -1, 10]], axes="opencv", intrinsics=(40, 40, 16, 4))
        frame = fluence.render(meshes, camera, res=(32, 8), spp=1, layers=iter(["instance", "material", "depth"]))
        assert_allclose(frame.color[[2, 5, 4], [16, 16, 4]], [[1, 0, 0], [0, 0, 1], [0, 0.5, 0]], atol=1e-4)
        self.assertEqual(frame.layers["instance"][4, [4, 10, 16, 28]].tolist(), [2, 0, 1, 3])
        self.assertEqual(frame.layers["material"][4, [4, 16, 28]].tolist(), [2, 1, 2])
        assert_allclose(frame.layers["depth"][4, 16], 10, rtol=1e-6)

    def test_views_are_single_frames(self):
        cameras = [Camera(eye=(x, 0, 4), look_at=(0, 0, 0)) for x in range(3)]
        with fluence.Renderer() as renderer, fluence.Scene("model.glb", normalize=True) as scene:
            assert_array_equal(scene.bounds, [[-0.5, -0.5, 0], [0.5, 0.5, 0]])
            views = renderer.render_views(scene, cameras, transparent=True, **SMALL)
            renderer.render_views(scene, cameras, out=[f"{i}.png" for i in range(3)], transparent=True, **SMALL)
            for i, camera in enumerate(cameras):
                frame = renderer.render(scene, camera, out="one.png", transparent=True, **SMALL)
                assert_array_equal(views.rgba[i], np.dstack([frame.color, frame.alpha]))
                assert_array_equal(views.cameras[i].pose, frame.camera.pose)
                self.assertEqual(Path(f"{i}.png").read_bytes(), Path("one.png").read_bytes())

    def test_a_renderer_changes_scenes(self):
        renderer = fluence.Renderer()
        for level in (1, 2, 1):
            frame = renderer.render(fluence.Scene("model.glb", env=[level] * 3), **SMALL)
            assert_allclose(frame.color[0, 0], level, rtol=1e-5)

    def test_a_sky_is_read_once_and_outlasts_its_name(self):
        write_sky("sky.hdr")
        cases = [{}, {"env_rotation": 70}, {"env_strength": 3}, {}]
        expected = [fluence.render("model.glb", env="sky.hdr", **case, **SMALL).color for case in cases]
        sky = fluence.Sky(Path("sky.hdr"))
        Path("sky.hdr").unlink()
        scenes = [fluence.Scene("model.glb", env=sky, **case) for case in cases]
        del sky
        with ThreadPoolExecutor() as pool:
            assert_array_equal(list(pool.map(lambda scene: fluence.render(scene, **SMALL).color, scenes)), expected)
        self.assertRaisesRegex(fluence.FluenceError, "sky.hdr: cannot read", fluence.Sky, "sky.hdr")

    def test_warnings_point_at_the_caller(self):
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            fluence.render(square_glb(roughness=2), **SMALL)
        self.assertEqual([(w.message.code, w.filename) for w in caught], [("value-clamped", __file__)])
        with self.assertRaisesRegex(fluence.FluenceError, "roughnessFactor"):
            fluence.Scene(square_glb(roughness=2), strict=True)

    def test_the_manuals_examples(self):
        examples = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)
        names = {}
        write_sky("sky.hdr")
        exec("\n".join(examples), names)
        self.assertEqual(names["views"].rgba.shape, (8, 128, 128, 4))
        self.assertTrue(Path("set/007.depth.npy").exists())
        self.assertTrue(Path("pyramids.png").exists())
