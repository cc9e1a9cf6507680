"""Runs a Java program that prints a line per seed on the host's VM and on Bromo, and compares.

What follows a `#` in a line is for the reader, and may differ.
"""

import argparse
import shlex
import subprocess
import sys
import tempfile
from itertools import zip_longest
from pathlib import Path

import common

EXPORTS = common.export_flag(common.ASM_PACKAGE)
SHOWN_LINES = 40  # Of a VM that fails: its last lines, and any report of a crash.
HOST_FLAGS = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]


def output_of(home: Path, arguments: list[str], folder: str) -> list[str]:
    command = [str(home.resolve() / "bin/java"), "-Xmx64m", EXPORTS, *arguments]
    result = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, text=True, check=False)
    lines = result.stdout.splitlines()
    if result.returncode != 0:
        print(f"FAIL {shlex.join(command)}: status {result.returncode}, after")
        print(*lines[-SHOWN_LINES:], sep="\n")
        sys.exit(1)
    return lines


def count_differences(mode: str, expected: list[str], actual: list[str]) -> int:
    differences = 0
    for wanted, found in zip_longest(expected, actual):
        if found is None or wanted is None:
            print(f"FAIL {mode}: a VM ended before {wanted or found}")
            return differences + 1
        if wanted.split("#")[0] != found.split("#")[0]:
            print(f"FAIL {mode}: {wanted}\n     but {found.split(': ', 1)[-1]}")
            differences += 1
    return differences


def run(program: Path, modes: dict[str, list[str]], description: str | None) -> int:
    """`program` takes the first seed and a count. The sources beside it are compiled with it."""
    parser = argparse.ArgumentParser(description=description)
    common.add_vm_option(parser)
    common.add_host_option(parser)
    parser.add_argument("--seed", type=int, default=1, help="the first one")
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--modes", nargs="+", choices=modes, default=list(modes))
    options = parser.parse_args()
    common.require_home(options.vm, parser)
    seeds = [program.stem, str(options.seed), str(options.count)]
    with tempfile.TemporaryDirectory(prefix="bromo-fuzz-") as folder:
        common.compile_java(options.host, folder, "-g", "-parameters", EXPORTS,
                            *program.parent.glob("*.java"))
        expected = output_of(options.host, HOST_FLAGS + seeds, folder)
        failures = sum(count_differences(
            mode, expected, output_of(options.vm, ["-Xshare:off", *modes[mode], *seeds], folder))
            for mode in options.modes)
    print(f"{len(expected)} seeds in {len(options.modes)} modes, {failures} failures")
    return 1 if failures or len(expected) != options.count else 0
