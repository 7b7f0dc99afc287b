"""Fluence, through its command line."""

import json
import subprocess
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import images
from measure import Frame, Job, RenderError


@dataclass
class Fluence:
    program: Path
    job: Job
    folder: Path  # For the latest image and its statistics.
    flags: list[str]
    # These are known after a render.
    description: str = ""
    device: str = ""
    hardware: str = ""
    notes: list[dict[str, Any]] = field(default_factory=list)

    def render(self, samples: int, seed: int) -> Frame:
        job = self.job
        image = self.folder / f"{job.name}.pfm"
        command = scene_command(self.program, job, self.flags)
        stats = render_to(image, [*command, f"--spp={samples}", f"--seed={seed}"])
        if stats["spp"] != samples:
            raise RenderError(f"stopped at {stats['spp']} of {samples} samples")
        self.device, self.hardware, self.notes = stats["device"], stats["device_name"], stats["notes"]
        self.description = f"Fluence {stats['version']} ({self.device}, {stats['tracer']})"
        return Frame(images.read_pfm(image), stats["ms_per_sample"] * samples / 1000)


def scene_command(program: Path, job: Job, flags: list[str]) -> list[str]:
    """The user's flags come before the job's, so that they cannot change what is measured."""
    sky = [] if job.file.suffix == ".json" else ["--env", str(job.environment or "none")]
    return [str(program), "render", str(job.file), *sky, *flags, f"--res={job.size}", f"--depth={job.depth}"]


def render_to(image: Path, command: list[str]) -> dict[str, Any]:
    """Returns the statistics, which it leaves beside the image."""
    path = image.with_suffix(".json")
    run([*command, f"--out={image}", f"--stats={path}"])
    stats: dict[str, Any] = json.loads(path.read_text())
    return stats


def run(command: list[str]) -> None:
    process = subprocess.run(command, capture_output=True, text=True, errors="replace")
    printed = process.stderr.splitlines()
    if process.returncode == 1 and printed:
        raise RenderError(printed[-1].removeprefix("error: "))
    if process.returncode != 0:
        raise RenderError(f"exit status {process.returncode}")
