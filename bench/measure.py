"""Time to equal error, measured in the same way for every renderer."""

import statistics
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import images

SAMPLES = 64
WARM_UP_SAMPLES = 4
REFERENCE_SAMPLES = 2048
CURVE_SAMPLES = (4, 16, 64, 256)  # Powers of four, which every renderer's sampler stratifies.
TIMED_SEEDS = (1, 2, 3)
WARM_UP_SEED, REFERENCE_SEED, PLAIN_SEED = 0, 1000, 2000


class RenderError(Exception):
    pass


@dataclass(frozen=True)
class Job:
    """The picture that every renderer must make."""

    name: str
    file: Path
    environment: Path | None
    width: int
    height: int
    depth: int

    @property
    def size(self) -> str:
        return f"{self.width}x{self.height}"


@dataclass(frozen=True)
class Frame:
    image: images.Image
    seconds: float  # Of sampling: not loading, building or compiling.


class Renderer(Protocol):
    description: str

    def render(self, samples: int, seed: int) -> Frame: ...


@dataclass(frozen=True)
class Plan:
    references: Path
    reuse_references: bool
    reference_samples: int
    with_curve: bool

    def reference_path(self, renderer: str, job: Job) -> Path:
        return self.references / f"{job.name}-{renderer}-{job.size}-{self.reference_samples}spp.pfm"

    def sample_counts(self) -> list[int]:
        """A count near the reference's would measure the reference's noise."""
        curve = [count for count in CURVE_SAMPLES if self.with_curve and 8 * count <= self.reference_samples]
        return sorted({SAMPLES, *curve})


@dataclass(frozen=True)
class Point:
    """Medians over the timed seeds."""

    samples: int
    seconds: float
    error: float
    untrimmed_error: float
    image_mean: float


@dataclass(frozen=True)
class Result:
    description: str
    curve: list[Point]
    reference_mean: float
    reference_reused: bool

    @property
    def standard(self) -> Point:
        return next(point for point in self.curve if point.samples == SAMPLES)

    @property
    def ms_per_sample(self) -> float:
        return 1000 * self.standard.seconds / SAMPLES

    @property
    def cost(self) -> float:
        return self.ms_per_sample * self.standard.error


def measure_point(renderer: Renderer, samples: int, reference: images.Image) -> Point:
    frames = (renderer.render(samples, seed) for seed in TIMED_SEEDS)
    runs = [(frame.seconds, *images.relative_mse(frame.image, reference), images.mean(frame.image)) for frame in frames]
    return Point(samples, *(statistics.median(column) for column in zip(*runs, strict=True)))


def measure(renderer: Renderer, plan: Plan, reference_path: Path) -> Result:
    reused = plan.reuse_references and reference_path.exists()
    if reused:
        reference = images.read_pfm(reference_path)
        renderer.render(WARM_UP_SAMPLES, WARM_UP_SEED)  # Otherwise the reference is the warm-up.
    else:
        reference = renderer.render(plan.reference_samples, REFERENCE_SEED).image
        images.write_pfm(reference_path, reference)
    curve = [measure_point(renderer, samples, reference) for samples in plan.sample_counts()]
    return Result(renderer.description, curve, images.mean(reference), reused)
