"""tidy.py BUILD [PATH...]: runs clang-tidy on the files of a configured build.

clang-tidy spends most of its time in the standard library's headers, so the files of each folder
are checked together as one translation unit. Files whose private names clash are set apart.
"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from common import ROOT


@dataclass
class Lump:
    command: tuple[str, ...]  # The compiler and its flags.
    files: list[str]


def read_lumps(build: Path, paths: list[str]) -> list[Lump]:
    groups = defaultdict(list)
    for entry in json.loads((build / "compile_commands.json").read_text("utf-8")):
        if not any(path in entry["file"] for path in paths):
            continue
        command = shlex.split(entry["command"])
        folder = Path(entry["file"]).resolve().relative_to(ROOT).parts[:2]
        groups[folder, tuple(command[:command.index("-o")])].append(entry["file"])
    return [Lump(command, files) for (_, command), files in groups.items()]


def check(lump: Lump) -> list[str]:
    """Returns the findings."""
    with tempfile.NamedTemporaryFile("w", suffix=".cc", encoding="utf-8") as unit:
        unit.writelines(f'#include "{file}"  // NOLINT\n' for file in lump.files)
        unit.flush()
        syntax = subprocess.run([*lump.command, "-fsyntax-only", "-ferror-limit=0", unit.name],
                                capture_output=True, text=True)
        if syntax.returncode != 0 and len(lump.files) > 1:
            return [finding for part in set_apart(lump, syntax.stderr) for finding in check(part)]
        result = subprocess.run(["clang-tidy-19", "--quiet", f"--config-file={ROOT}/.clang-tidy",
                                 unit.name, "--", *lump.command[1:]],
                                capture_output=True, text=True)
    if result.returncode == 0:
        return []
    return re.split(r"(?m)^(?=\S.*: error: )", result.stdout or result.stderr)


def set_apart(lump: Lump, errors: str) -> list[Lump]:
    blamed = set(re.findall(r"(?m)^(.*):\d+:\d+: error: ", errors))
    apart = [file for file in lump.files[1:] if file in blamed] or lump.files[1::2]
    rest = [file for file in lump.files if file not in apart]
    return [Lump(lump.command, rest), Lump(lump.command, apart)]


def main() -> None:
    build, *paths = sys.argv[1:]
    lumps = read_lumps(Path(build), paths or [""])
    if not lumps:
        sys.exit(f"The build has no file in {' '.join(paths)}")
    lumps.sort(key=lambda lump: -len(lump.files))
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        findings = {finding for found in pool.map(check, lumps) for finding in found}
    if findings:
        sys.exit("".join(sorted(findings)))


if __name__ == "__main__":
    main()
