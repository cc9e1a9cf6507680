"""Checks that each folder of src/ includes only from itself and the folders before it."""

import re
import sys
from pathlib import Path
from typing import Iterator

from common import ROOT

LAYERS = ("base arch classfile model code threads gc objects loading runtime compiler x64 cache "
          "jdk service vm").split()
SOURCES = ROOT / "src"


def violations(source: Path) -> Iterator[str]:
    name = source.relative_to(ROOT)
    layer = name.parts[1]
    if layer not in LAYERS:
        yield f"{name}: {layer} is not a layer"
        return
    allowed = LAYERS[:LAYERS.index(layer) + 1]
    for number, line in enumerate(source.read_text("utf-8").splitlines(), 1):
        include = re.match(r'\s*#\s*include\s*"(.*)"', line)
        if include and (include[1].split("/")[0] not in allowed or ".." in include[1]):
            yield f"{name}:{number}: {layer} may not include {include[1]}"


def main() -> None:
    sources = sorted([*SOURCES.rglob("*.h"), *SOURCES.rglob("*.cc")])
    if found := [violation for source in sources for violation in violations(source)]:
        sys.exit("\n".join(found))


if __name__ == "__main__":
    main()
