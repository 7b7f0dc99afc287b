import _thread
import copy
import os
import pickle
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from models import INDICES, POSITIONS, SMALL, InFolder
from numpy.testing import assert_array_equal

import fluence
from fluence import Camera, FluenceError, Material, Mesh, Renderer, Scene, Texture

# Far longer than any test may take, and yet it ends.
ENDLESS = {"res": (24, 16), "time": 600}
PATIENCE = 60


class BadValues(InFolder):
    def test_options(self):
        cases = [
            ({"samples": 4}, TypeError, "no option 'samples'"),
            ({"spp": -1}, ValueError, "spp must be from 1"),
            ({"spp": 2**32 + 1}, ValueError, "spp must be from 1"),
            ({"spp": 1.5}, TypeError, "spp must be an integer"),
            ({"spp": 2**30}, FluenceError, "number of samples"),
            ({"res": 64}, ValueError, "res must have the shape"),
            ({"res": (0, 4)}, ValueError, "res must be from 1"),
            ({"exposure": float("nan")}, ValueError, "above 0"),
            ({"env": (1, 1)}, ValueError, "env must have the shape"),
            ({"env": "sky\0.hdr"}, ValueError, "zero byte"),
            ({"env": "sky.hdr"}, FluenceError, "sky.hdr"),
            ({"layers": ["height"]}, ValueError, "layers must be one of depth"),
            ({"background": (0, 0, 256)}, ValueError, "background must be from 0 to 255"),
            ({"device": "cpu:1"}, ValueError, "device must be one of"),
            ({"device": "cuda:99"}, FluenceError, "(?i)cuda"),
            ({"progress": 3}, TypeError, "callable"),
            ({"out": "model.glb"}, ValueError, "the scene's own files"),
            ({"out": "a.gif"}, FluenceError, "a.gif"),
            ({"out": ["a.png", "./a.png"]}, ValueError, "twice"),
            ({"camera": (0, 0, 1)}, TypeError, "fluence.Camera"),
            ({"camera": Camera(eye=(1, 2))}, ValueError, "eye must have the shape"),
            ({"camera": Camera(pose=np.ones((4, 4)))}, ValueError, "transposed"),
            ({"camera": Camera(pose=np.ones((3, 4)))}, FluenceError, "rotation"),
            ({"camera": Camera(name=3)}, FluenceError, "no camera"),
        ]
        for options, error, text in cases:
            with self.subTest(options), self.assertRaisesRegex(error, text):
                fluence.render("model.glb", **SMALL | options)

    def test_sources(self):
        def textured(texels):
            return Mesh(POSITIONS, INDICES, material=Material(base_color_texture=Texture(texels)))

        cases = [
            ("absent.glb", FluenceError, "absent.glb: No such file"),
            (b"", FluenceError, "empty"),
            (b"glTF", FluenceError, "cut short"),
            (None, TypeError, "not NoneType"),
            (POSITIONS, TypeError, "not ndarray"),
            ([], FluenceError, "nothing to draw"),
            (Mesh(POSITIONS.T, INDICES), ValueError, r"positions must have the shape \(n, 3\), not \(3, 4\)"),
            (Mesh(POSITIONS * 1j, INDICES), TypeError, "real numbers"),
            (Mesh(POSITIONS * np.nan, INDICES), FluenceError, "NaN"),
            (Mesh(POSITIONS), ValueError, "multiple of 3"),
            (Mesh(POSITIONS, INDICES / 1), TypeError, "integers"),
            (Mesh(POSITIONS, [[0, 1, -1]]), ValueError, "indices must be from 0"),
            (Mesh(POSITIONS, [[0, 1, 2**32 + 2]]), ValueError, "indices must be from 0"),
            (Mesh(POSITIONS, [[0, 1, 4]]), FluenceError, "index 4 is past"),
            (Mesh(POSITIONS, INDICES, normals=POSITIONS[:3]), ValueError, "normals must have the shape"),
            (Mesh(POSITIONS, INDICES, uvs=POSITIONS), ValueError, "uvs must have the shape"),
            (Mesh(POSITIONS, INDICES, colors=np.full((4, 3), 255)), ValueError, "from 0 to 1"),
            (Mesh(POSITIONS, INDICES, transforms=np.eye(3)), ValueError, "transforms must have the shape"),
            (Mesh(POSITIONS, INDICES, material="red"), TypeError, "fluence.Material"),
            (textured(np.ones((2, 2, 3))), TypeError, "uint8 or uint16"),
            (textured(np.ones((2, 2), np.uint8)), ValueError, "shape"),
            (textured(np.ones((0, 2, 4), np.uint8)), ValueError, "height"),
        ]
        for source, error, text in cases:
            with self.subTest(text), self.assertRaisesRegex(error, text):
                Scene(source)

    def test_options_that_would_do_nothing(self):
        scene, renderer = Scene("model.glb"), Renderer()
        self.assertRaisesRegex(TypeError, "give env to", fluence.render, scene, env="none")
        self.assertRaisesRegex(TypeError, "there are threads, strict, device, tracer, max_memory$", Renderer, spp=4)
        self.assertRaisesRegex(ValueError, "keep_uvs", renderer.render, scene, layers="uv")
        self.assertRaisesRegex(ValueError, "go to files", renderer.render_views, scene, [Camera()], layers="depth")
        self.assertRaisesRegex(ValueError, "1 files for 2", renderer.render_views, scene, [Camera()] * 2, out="a.png")


class Lifetimes(InFolder):
    def setUp(self):
        super().setUp()
        self.scene, self.renderer = Scene("model.glb"), Renderer()
        self.expected = self.renderer.render(self.scene, **SMALL).color

    def assert_still_renders(self):
        assert_array_equal(self.renderer.render(self.scene, **SMALL).color, self.expected)

    def test_closed_objects(self):
        for thing in (self.scene, self.renderer):
            self.assertRaises(TypeError, pickle.dumps, thing)
            self.assertRaises(TypeError, copy.deepcopy, thing)
        self.assertRaises(TypeError, copy.copy, self.renderer)
        self.renderer.close()
        self.renderer.close()
        self.assertRaisesRegex(ValueError, "renderer is closed", self.renderer.render, self.scene)
        self.scene.close()
        self.assertRaisesRegex(ValueError, "scene is closed", Renderer().render, self.scene)

    def test_a_scene_that_is_closed_in_use_lasts(self):
        frame = Renderer().render(self.scene, progress=lambda _: self.scene.close(), layers="node", **SMALL)
        assert_array_equal(frame.color, self.expected)

    def test_a_second_thread_is_refused(self):
        with ThreadPoolExecutor() as pool:
            attempts = []

            def intrude(_):
                for use in (lambda: self.renderer.render(self.scene), self.renderer.close):
                    attempts.append(pool.submit(use).exception())

            self.renderer.render(self.scene, progress=intrude, **SMALL)
        self.assertEqual({str(error) for error in attempts}, {"the renderer is in use; give each thread its own"})
        self.assert_still_renders()

    def test_two_renderers_work_at_once(self):
        meeting = threading.Barrier(2, timeout=PATIENCE)

        def meet_and_stop(_):
            meeting.wait()
            return False

        with ThreadPoolExecutor() as pool:
            jobs = [pool.submit(fluence.render, self.scene, progress=meet_and_stop, **ENDLESS) for _ in range(2)]
        for frame in (job.result() for job in jobs):
            same = self.renderer.render(self.scene, res=ENDLESS["res"], spp=frame.stats.spp)
            assert_array_equal(frame.color, same.color)

    def test_a_callback_that_raises(self):
        with self.assertRaises(ZeroDivisionError):
            self.renderer.render(self.scene, progress=lambda _: 1 / 0, **ENDLESS)
        self.assert_still_renders()

    def test_ctrl_c(self):
        """The timer's thread runs only if the render has released the GIL."""
        self.addCleanup(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.default_int_handler))
        renders = [
            lambda: self.renderer.render(self.scene, **ENDLESS),
            lambda: self.renderer.render_views(self.scene, [Camera()] * 9, res=(64, 64), spp=2**22),
        ]
        interrupts = [lambda: os.kill(os.getpid(), signal.SIGINT), _thread.interrupt_main]
        for render, interrupt in zip(renders, interrupts, strict=True):
            with self.assertRaises(KeyboardInterrupt):
                threading.Timer(0.2, interrupt).start()
                render()
            self.assert_still_renders()

    def test_a_forked_child_works_or_says_why_not(self):
        code = """
import multiprocessing, fluence
def job():
    return fluence.render("model.glb", res=(8, 8), spp=1, out="a.exr").stats.spp
for _ in range(2):
    with multiprocessing.get_context("fork").Pool(1) as pool:
        print(pool.apply(job), job())
"""
        ended = subprocess.run([sys.executable, "-B", "-c", code], capture_output=True, text=True, timeout=PATIENCE)
        self.assertEqual(ended.stdout, "1 1\n")
        self.assertIn("'spawn'", ended.stderr)

    def test_nothing_slow_is_imported_before_it_is_needed(self):
        code = """
import sys
before = set(sys.modules)
import fluence
assert not {"typing", "threading", "collections"} & (sys.modules.keys() - before)
renderer = fluence.Renderer()
assert not {"numpy", "dataclasses", "logging", "pathlib"} & (sys.modules.keys() - before)
camera = fluence.Camera(eye=(0, 0, 3))
scene = fluence.Scene("model.glb", env=(1, 1, 1))
frame = renderer.render(scene, camera, res=(8, 4), spp=1, out="one.png")
views = renderer.render_views(scene, [camera], res=(8, 4), spp=1, out=["two.png"])
assert "numpy" not in sys.modules
renderer.close()
assert frame.alpha.shape == (4, 8) and frame.color.flags.writeable and views.rgba.shape == (0, 4, 8, 4)
import pickle
assert (pickle.loads(pickle.dumps(frame)).color == frame.color).all()
from fluence import *
"""
        subprocess.run([sys.executable, "-B", "-c", code], check=True, timeout=PATIENCE)

    def test_a_thread_renders_after_the_main_one_has_ended(self):
        code = """
import fluence, threading
def late():
    threading.main_thread().join()
    print(renderer.render(scene, res=(8, 4), spp=1).color.shape)
renderer, scene = fluence.Renderer(), fluence.Scene("model.glb", env=(1, 1, 1))
threading.Thread(target=late).start()
"""
        ended = subprocess.run([sys.executable, "-B", "-c", code], capture_output=True, text=True, timeout=PATIENCE)
        self.assertEqual(ended.stdout, "(4, 8, 3)\n", ended.stderr)

    def test_a_process_ends_cleanly(self):
        start = "import fluence, os, signal, threading\nsignal.signal(signal.SIGINT, signal.default_int_handler)\n"
        cases = [
            ("renderer = fluence.Renderer()", 0),
            ("fluence.render('model.glb', time=600, res=(8, 8), progress=lambda _: os.kill(os.getpid(), 2))", -2),
        ]
        for code, status in cases:
            ended = subprocess.run([sys.executable, "-B", "-c", start + code], capture_output=True, timeout=PATIENCE)
            self.assertEqual(ended.returncode, status, ended.stderr)
