"""Fluence, through its command line."""

import json
import subprocess
from dataclasses import dataclass
from pathlib import Path

import images
from measure import Frame, Job, RenderError


@dataclass
class Fluence:
    program: Path
    job: Job
    folder: Path  # For the latest image and its statistics.
    flags: list[str]
    # These three are known after a render.
    description: str = ""
    device: str = ""
    hardware: str = ""

    def render(self, samples: int, seed: int) -> Frame:
        job = self.job
        image, stats_path = self.folder / f"{job.name}.pfm", self.folder / f"{job.name}.json"
        command = scene_command(self.program, job, self.flags)
        run([*command, f"--spp={samples}", f"--seed={seed}", f"--out={image}", f"--stats={stats_path}"])

        stats = json.loads(stats_path.read_text())
        if stats["spp"] != samples:
            raise RenderError(f"stopped at {stats['spp']} of {samples} samples")
        self.device, self.hardware = stats["device"], stats["device_name"]
        self.description = f"Fluence {stats['version']} ({self.device}, {stats['tracer']})"
        return Frame(images.read_pfm(image), stats["ms_per_sample"] * samples / 1000)


def scene_command(program: Path, job: Job, flags: list[str]) -> list[str]:
    """The user's flags come before the job's, so that they cannot change what is measured."""
    sky = [] if job.file.suffix == ".json" else ["--env", str(job.environment or "none")]
    return [str(program), "render", str(job.file), *sky, *flags, f"--res={job.size}", f"--depth={job.depth}"]


def run(command: list[str]) -> None:
    process = subprocess.run(command, capture_output=True, text=True, errors="replace")
    printed = process.stderr.splitlines()
    if process.returncode == 1 and printed:
        raise RenderError(printed[-1].removeprefix("error: "))
    if process.returncode != 0:
        raise RenderError(f"exit status {process.returncode}")
