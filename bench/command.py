"""The command line that the scripts here share: their own options, and after -- flags for every render."""

import argparse
import math
import sys
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path

from measure import RenderError
from scenes import BY_NAME

# Takes the arguments, Fluence's flags and a scratch folder, and says whether all that it checks holds.
Script = Callable[[argparse.Namespace, list[str], Path], bool]


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("it must be 1 or more")
    return int(text)


def new_parser(description: str | None, *, assets: bool = True) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, epilog="Flags after -- go to every render.")
    if assets:
        parser.add_argument("assets", type=Path, metavar="ASSETS", help="the folder that holds bench/ and hdri/")
    built = Path(__file__).resolve().parents[1] / "build/fluence"
    parser.add_argument("--fluence", type=Path, default=built, metavar="PATH")
    return parser


def add_scenes(parser: argparse.ArgumentParser, default: Iterable[str], others: Iterable[str] = ()) -> None:
    """Adds the scenes' names, and --scale."""
    known = [*BY_NAME, *others]

    def scene_name(name: str) -> str:
        if name not in known:
            raise argparse.ArgumentTypeError(f"there is no scene called {name}; choose from {', '.join(known)}")
        return name

    def scale(text: str) -> float:
        if not 0 < float(text) < math.inf:
            raise argparse.ArgumentTypeError("it must be above 0")
        return float(text)

    names = list(default)
    add = parser.add_argument
    add("scenes", type=scene_name, nargs="*", default=names, metavar="SCENE", help=f"default: {', '.join(names)}")
    add("--scale", type=scale, default=1.0, metavar="X", help="multiply each side of the picture, for a CPU")


def main(parser: argparse.ArgumentParser, script: Script) -> None:
    words = sys.argv[1:]
    split = words.index("--") if "--" in words else len(words)
    arguments = parser.parse_intermixed_args(words[:split])
    if not arguments.fluence.is_file():
        parser.error(f"{arguments.fluence} is not there; run scripts/build or give --fluence")
    arguments.fluence = arguments.fluence.resolve()
    try:
        with tempfile.TemporaryDirectory(prefix="fluence-bench-") as scratch:
            sys.exit(0 if script(arguments, words[split + 1 :], Path(scratch)) else 1)
    except (RenderError, OSError) as problem:
        sys.exit(f"error: {problem}")
    except KeyboardInterrupt:
        sys.exit("error: interrupted")
