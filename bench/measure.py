"""Time to equal error for one scene, measured through the command line."""

import json
import statistics
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import images
from scenes import Scene

SAMPLES = 64
REFERENCE_SAMPLES = 2048
TIMED_SEEDS = (1, 2, 3)
REFERENCE_SEED, PLAIN_SEED = 1000, 2000


class RenderError(Exception):
    pass


@dataclass(frozen=True)
class Setup:
    fluence: Path
    assets: Path
    folder: Path  # For the images and statistics.
    references: Path
    reuse_references: bool
    scale: float
    reference_samples: int
    verify: bool
    flags: list[str]

    def size(self, scene: Scene) -> str:
        return "x".join(str(max(1, round(side * self.scale))) for side in (scene.width, scene.height))


@dataclass(frozen=True)
class Result:
    device: str
    ms_per_sample: float
    error: float
    untrimmed_error: float
    image_mean: float
    reference_reused: bool
    agreement: images.Agreement | None

    @property
    def cost(self) -> float:
        return self.ms_per_sample * self.error


def render(setup: Setup, scene: Scene, image: Path, samples: int, seed: int, *flags: str) -> dict[str, Any]:
    """Returns the statistics, and leaves them beside the image."""
    stats = image.with_suffix(".json")
    command = [str(setup.fluence), "render", str(setup.assets / scene.file)]
    if not scene.file.endswith(".json"):
        command += ["--env", str(setup.assets / scene.environment) if scene.environment else "none"]
    # The user's flags come first, so that they cannot change what is measured.
    command += [*setup.flags, *flags, f"--res={setup.size(scene)}", f"--depth={scene.depth}", f"--spp={samples}"]
    command += [f"--seed={seed}", f"--out={image}", f"--stats={stats}"]
    process = subprocess.run(command, capture_output=True, text=True, errors="replace")
    printed = process.stderr.splitlines()
    if process.returncode != 0:
        raise RenderError(printed[-1] if printed and process.returncode == 1 else f"exit status {process.returncode}")
    return read_stats(image, samples)


def read_stats(image: Path, samples: int) -> dict[str, Any]:
    stats: dict[str, Any] = json.loads(image.with_suffix(".json").read_text())
    if stats["spp"] != samples:
        raise RenderError(f"{image} was stopped at {stats['spp']} of {samples} samples; delete it")
    return stats


def measure(setup: Setup, scene: Scene) -> Result:
    reference_path = setup.references / f"{scene.name}-{setup.size(scene)}-{setup.reference_samples}spp.pfm"
    image_path = setup.folder / f"{scene.name}.pfm"
    reused = setup.reuse_references and reference_path.exists()
    if reused:
        read_stats(reference_path, setup.reference_samples)
        render(setup, scene, image_path, SAMPLES // 4, 0)  # The warm-up, which the reference is otherwise.
    else:
        preview = f"--out={reference_path.with_suffix('.png')}"
        render(setup, scene, reference_path, setup.reference_samples, REFERENCE_SEED, preview)
    reference = images.read_pfm(reference_path)

    runs = []
    for seed in TIMED_SEEDS:
        stats = render(setup, scene, image_path, SAMPLES, seed)
        runs.append((stats["ms_per_sample"], *images.relative_mse(images.read_pfm(image_path), reference)))
    ms_per_sample, error, untrimmed_error = (statistics.median(column) for column in zip(*runs, strict=True))
    image_mean = images.mean(images.read_pfm(image_path))

    agreement = None
    if setup.verify:
        plain_path = setup.folder / f"{scene.name}-plain.pfm"
        render(setup, scene, plain_path, setup.reference_samples, PLAIN_SEED, "--no-rr")
        agreement = images.agreement(reference, images.read_pfm(plain_path))
    device = f"{stats['device_name']} ({stats['device']}, {stats['tracer']}), Fluence {stats['version']}"
    return Result(device, ms_per_sample, error, untrimmed_error, image_mean, reused, agreement)
