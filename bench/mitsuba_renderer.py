"""Mitsuba 3's path tracer as one megakernel, on the device that Fluence used."""

import math
import tempfile
from pathlib import Path

import drjit as dr
import mitsuba as mi
import mitsuba_scene
import model
import numpy as np
from measure import SAMPLES, Frame, Job

SAMPLER = "ldsampler"
ROULETTE_DEPTH = 5  # 2 costs more, and no roulette about the same.


def sensor(job: Job, camera: model.Camera) -> mitsuba_scene.Plugin:
    return {
        "type": "perspective",
        "to_world": mi.ScalarTransform4f(camera.to_world * (-1, 1, -1, 1)),  # Mitsuba's looks down +Z.
        "fov": math.degrees(camera.fovy),
        "fov_axis": "y",
        "sampler": {"type": SAMPLER},
        "film": {"type": "hdrfilm", "width": job.width, "height": job.height, "rfilter": {"type": "box"}},
    }


def sky(path: Path) -> mitsuba_scene.Plugin:
    """Mitsuba puts a map's first and last rows on the poles, so it gets the same function sampled that way."""
    texels = np.array(mi.Bitmap(str(path)))
    padded = np.concatenate([texels[:1], texels, texels[-1:]])
    rows = np.empty((2 * len(texels) + 1, *texels.shape[1:]), np.float32)
    rows[0::2], rows[1::2] = (padded[:-1] + padded[1:]) / 2, texels
    centre_to_x = mi.ScalarTransform4f().rotate([0, 1, 0], 90)
    return {"type": "envmap", "bitmap": mi.Bitmap(rows), "to_world": centre_to_x, "mis_compensation": True}


class Mitsuba:
    def __init__(self, job: Job, device: str) -> None:
        mi.set_variant("llvm_ad_rgb" if device == "cpu" else "cuda_ad_rgb")
        dr.set_flag(dr.JitFlag.KernelHistory, True)
        self.description = f"Mitsuba {mi.__version__} ({mi.variant()}, Dr.Jit {dr.__version__})"
        source = model.read(job.file)
        with tempfile.TemporaryDirectory(prefix="fluence-bench-") as folder:
            parts = [
                {"type": "path", "max_depth": job.depth, "rr_depth": ROULETTE_DEPTH},
                sensor(job, source.camera),
                *([sky(job.environment)] if job.environment else []),
                *mitsuba_scene.shapes(source, Path(folder)),
            ]
            self.scene = mi.load_dict({"type": "scene"} | {f"part{k}": part for k, part in enumerate(parts)})

    def render(self, samples: int, seed: int) -> Frame:
        """Longer renders are passes of the measured size, so that one compiled kernel serves them all."""
        count = math.ceil(samples / SAMPLES)
        total, seconds = np.zeros(1), 0.0
        for index in range(count):
            frame = self.render_pass(min(samples, SAMPLES), seed << 16 | index)
            total, seconds = total + frame.image, seconds + frame.seconds
        return Frame(np.asarray(total / count, np.float32), seconds)

    def render_pass(self, samples: int, seed: int) -> Frame:
        """The time is that of the kernels alone, without tracing, compiling or the copy to the host."""
        dr.kernel_history_clear()
        image = np.array(mi.render(self.scene, spp=samples, seed=dr.opaque(mi.UInt32, seed)))
        return Frame(image, sum(kernel["execution_time"] for kernel in dr.kernel_history()) / 1000)
