"""The benchmark's scenes and their settings."""

from dataclasses import dataclass, replace
from pathlib import Path

from measure import Job
from untuned_models import MAKERS


@dataclass(frozen=True)
class Scene:
    name: str
    file: str  # Relative to the folder of assets, like the environment.
    environment: str | None  # Without one, a glTF gets a black sky and a scene JSON keeps its own.
    width: int
    height: int
    depth: int
    has_rivals: bool = True  # The rivals' converter reads it.


SCENES = (
    Scene("sponza", "bench/sponza.glb", "hdri/kloppenheim_05_1k.hdr", 1920, 1080, 8),
    Scene("helmet", "bench/DamagedHelmet.glb", "hdri/venice_sunset_1k.hdr", 1024, 576, 8),
    Scene("veach", "bench/veach-mis.glb", None, 1024, 1024, 4),
    Scene("living", "bench/living-room.glb", None, 1024, 576, 8),
    Scene("hall", "bench/modern-hall.glb", None, 1024, 576, 8),
    Scene("cornell", "../scenes/course/cornell.json", None, 1024, 1024, 8),
)

BY_NAME = {scene.name: scene for scene in SCENES}
STILL_LIFE = str(Path(__file__).resolve().parents[1] / "examples/still-life.json")

# Those without a file are generated.
UNTUNED = (
    Scene("foliage", "", BY_NAME["sponza"].environment, 1280, 720, 8),
    Scene("glass", "", BY_NAME["helmet"].environment, 1280, 720, 32),
    Scene("crowd", "", BY_NAME["sponza"].environment, 1280, 720, 8, has_rivals=False),
    replace(BY_NAME["helmet"], name="tiny", width=64, height=36),
    replace(BY_NAME["helmet"], name="4k", width=3840, height=2160),
    replace(BY_NAME["hall"], name="deep", depth=32),
)


def generated(scene: Scene, folder: Path) -> Scene:
    """The scene with its file, which is written in `folder` if it has none."""
    if scene.file:
        return scene
    path = folder.resolve() / f"{scene.name}.glb"
    MAKERS[scene.name](path)
    return replace(scene, file=str(path))


def dust(file: str) -> Scene:
    """The scene that is generated, not downloaded."""
    return Scene("dust", file, None, 3440, 1440, 12, has_rivals=False)


def make_job(scene: Scene, assets: Path, scale: float) -> Job:
    environment = assets / scene.environment if scene.environment else None
    width, height = (max(1, round(side * scale)) for side in (scene.width, scene.height))
    return Job(scene.name, assets / scene.file, environment, width, height, scene.depth)
