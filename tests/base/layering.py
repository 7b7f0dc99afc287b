"""Holds the includes to docs/architecture.md: a folder of src/ uses only those above it, and an app uses none."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
ORDER = re.findall(r"^\| `src/(\w+)/`", (ROOT / "docs/architecture.md").read_text(), re.MULTILINE)


def faults(folder, allowed):
    for file in sorted(folder.rglob("*.[ch]*")):
        for header in re.findall(r'^#\s*include [<"](.+?)[>"]', file.read_text(), re.MULTILINE):
            top = header.split("/")[0]
            if top == ".." or (top in ORDER and top not in allowed):
                yield f"{file.relative_to(ROOT)} includes {header}"


found = [*faults(ROOT / "include", []), *faults(ROOT / "apps", [])]
for folder in sorted(path for path in (ROOT / "src").iterdir() if path.is_dir()):
    if folder.name in ORDER:
        found += faults(folder, ORDER[: ORDER.index(folder.name) + 1])
    else:
        found.append(f"src/{folder.name}/ is not on the architecture page")
sys.exit("\n".join(found) or None)
