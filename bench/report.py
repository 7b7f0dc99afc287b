"""The figures as a Markdown table and as JSON."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from images import Agreement
from measure import REFERENCE_SAMPLES, SAMPLES, Job, Result


@dataclass(frozen=True)
class Row:
    job: Job
    renderer: str
    hardware: str
    result: Result
    fluence: Result  # On the same scene.
    agreement: Agreement | None = None

    def figures(self) -> dict[str, Any]:
        result = self.result
        return {
            "scene": self.job.name,
            "size": self.job.size,
            "renderer": self.renderer,
            "hardware": self.hardware,
            "ms_per_sample": result.ms_per_sample,
            "error": result.standard.error,
            "untrimmed_error": result.standard.untrimmed_error,
            "cost": result.cost,
            "image_mean": result.standard.image_mean,
            "speed_up": result.cost / self.fluence.cost,
            "mean_ratio": result.reference_mean / self.fluence.reference_mean,
            "agreement": asdict(self.agreement) if self.agreement else None,
            **asdict(result),
        }


# Headings, and formats of a row's figures.
COLUMNS = {
    "Scene": "{scene}",
    "Size": "{size}",
    "Renderer": "{renderer}",
    "ms a sample": "{ms_per_sample:.4g}",
    "Error": "{error:.4g}",
    "Untrimmed": "{untrimmed_error:.4g}",
    "Cost": "{cost:.4g}",
    "Image mean": "{image_mean:.5g}",
}
RIVAL_COLUMNS = {"Mean ratio": "{mean_ratio:.3f}", "Speed-up": "{speed_up:.3g}x"}


def print_cells(cells: list[str]) -> None:
    print("| " + " | ".join(f"{cell:<11}" for cell in cells) + " |", flush=True)


def print_headings(headings: list[str]) -> None:
    print_cells(headings)
    print_cells(["-" * 11] * len(headings))


def verdict(agreement: Agreement) -> str:
    word = "agrees" if agreement.holds else "DIFFERS"
    return f"{word}: {agreement.mean_difference:+.2%}, {agreement.blocks_apart} blocks"


@dataclass
class Report:
    """Prints and saves each row as it comes, so that a run cut short keeps what it measured."""

    scale: float
    reference_samples: int
    flags: list[str]
    with_rivals: bool
    with_agreement: bool
    json_path: Path | None
    rows: list[Row] = field(default_factory=list)

    @property
    def columns(self) -> dict[str, str]:
        return COLUMNS | (RIVAL_COLUMNS if self.with_rivals else {})

    @property
    def is_standard(self) -> bool:
        return self.scale == 1 and self.reference_samples >= REFERENCE_SAMPLES

    def print_headings(self) -> None:
        print_headings([*self.columns, *(["With --no-rr"] if self.with_agreement else [])])

    def add(self, row: Row) -> None:
        self.rows.append(row)
        cells = [pattern.format_map(row.figures()) for pattern in self.columns.values()]
        if self.with_agreement:
            cells.append(verdict(row.agreement) if row.agreement else "")
        print_cells(cells)
        self.save()

    def save(self) -> None:
        if not self.json_path:
            return
        document = {
            "standard": self.is_standard,
            "scale": self.scale,
            "reference_samples": self.reference_samples,
            "flags": self.flags,
            "conditions": self.conditions(),
            "rows": [row.figures() for row in self.rows],
        }
        self.json_path.parent.mkdir(parents=True, exist_ok=True)
        self.json_path.write_text(json.dumps(document, indent=2) + "\n")

    def conditions(self) -> list[str]:
        rows = self.rows
        lines = [f"Device: {name}." for name in dict.fromkeys(row.hardware for row in rows)]
        lines.append(f"Renderers: {'; '.join(dict.fromkeys(row.result.description for row in rows)) or 'none'}.")
        lines.append(f"Medians of three runs of {SAMPLES} samples, against references of {self.reference_samples}.")
        if self.flags:
            lines.append(f"Flags: {' '.join(self.flags)}")
        if reused := [f"{row.job.name} ({row.renderer})" for row in rows if row.result.reference_reused]:
            lines.append(f"References from an earlier run: {', '.join(reused)}")
        if not self.is_standard:
            lines.append(f"NOT THE STANDARD BENCHMARK, which is at full size with references of {REFERENCE_SAMPLES}.")
        return lines
