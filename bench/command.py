"""The command line that the scripts here share: ASSETS, their own options, and after -- flags for every render."""

import argparse
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from measure import RenderError

# Takes the arguments, Fluence's flags and a scratch folder, and says whether all that it checks holds.
Script = Callable[[argparse.Namespace, list[str], Path], bool]


def new_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, epilog="Flags after -- go to every render.")
    parser.add_argument("assets", type=Path, metavar="ASSETS", help="the folder that holds bench/ and hdri/")
    parser.add_argument("--fluence", type=Path, default=Path(__file__).resolve().parents[1] / "build/fluence")
    return parser


def main(parser: argparse.ArgumentParser, script: Script) -> None:
    words = sys.argv[1:]
    split = words.index("--") if "--" in words else len(words)
    arguments = parser.parse_intermixed_args(words[:split])
    try:
        with tempfile.TemporaryDirectory(prefix="fluence-bench-") as scratch:
            sys.exit(0 if script(arguments, words[split + 1 :], Path(scratch)) else 1)
    except (RenderError, OSError) as problem:
        sys.exit(f"error: {problem}")
    except KeyboardInterrupt:
        sys.exit("error: interrupted")
