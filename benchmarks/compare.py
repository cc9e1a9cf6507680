"""Times whole processes on Bromo and on the HotSpot that it was built over, in alternation.

Bromo runs twice: as a first run, with an empty cache, and as a repeat, with a cache that three
earlier runs have filled.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "scripts/support"))
import common  # noqa: E402

SOURCES = Path(__file__).resolve().parent
CLASSES = common.BUILD / "benchmarks"
FILLING_RUNS = 3


@dataclass
class Run:
    seconds: float
    megabytes: float
    output: bytes


def host_of(bromo: Path, parser: argparse.ArgumentParser) -> Path:
    """The JDK that a Bromo home was built over."""
    marker = bromo / ".bromo-home"
    if not marker.exists():
        parser.error(f"{bromo} is not a Bromo home")
    return Path(marker.read_text("utf-8").strip())


def measure(home: Path, command: list[str], cache: str = "") -> Run:
    start = time.perf_counter()
    process = subprocess.Popen([str(home / "bin" / command[0]), *command[1:]],
                               stdout=subprocess.PIPE, env=common.environment_with_cache(cache))
    assert process.stdout
    output = process.stdout.read()
    _, process.returncode, usage = os.wait4(process.pid, 0)
    if process.returncode != 0:
        sys.exit(f"{' '.join(command)} failed on {home}")
    return Run(time.perf_counter() - start, usage.ru_maxrss / 1024, output)


def take_turns(command: list[str], bromo: Path, host: Path, count: int) -> list[tuple[Run, ...]]:
    """Returns the runs of HotSpot, Bromo's first runs, and its repeats."""
    with tempfile.TemporaryDirectory() as caches:
        for _ in range(FILLING_RUNS):
            measure(bromo, command, f"{caches}/filled")
        turns = [(measure(host, command), measure(bromo, command, f"{caches}/empty{turn}"),
                  measure(bromo, command, f"{caches}/filled")) for turn in range(count)]
    return list(zip(*turns))


def report(name: str, sides: list[tuple[Run, ...]]) -> tuple[float, float]:
    """Prints one row, and returns the speed-ups of first runs and of repeats."""
    if len({run.output for runs in sides for run in runs}) != 1:
        sys.exit(f"{name} gave different results on the two VMs")
    theirs, first, repeat = (statistics.median(run.seconds for run in runs) for runs in sides)
    memory = [statistics.median(run.megabytes for run in runs) for runs in sides]
    print(f"{name:10}{theirs:10.3f}{first:9.3f}{repeat:10.3f}{theirs / first:9.2f}"
          f"{theirs / repeat:10.2f}{memory[0]:12.0f}{memory[2]:10.0f}", flush=True)
    return theirs / first, theirs / repeat


def main() -> None:
    sources = sorted(SOURCES.glob("*.java"))
    commands = {source.stem: ["java", "-cp", str(CLASSES), source.stem] for source in sources}
    commands["javac"] = ["javac", "-d", str(CLASSES), *map(str, sources)]

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"any of {', '.join(commands)}")
    parser.add_argument("--runs", type=int, default=5, help="how many to take the median of")
    common.add_vm_option(parser)
    options = parser.parse_args()
    if unknown := set(options.names) - set(commands):
        parser.error(f"no such benchmark: {', '.join(sorted(unknown))}")
    if options.runs < 1:
        parser.error("--runs must be at least 1")
    host = host_of(options.vm, parser)

    measure(host, commands["javac"])
    print("benchmark  HotSpot s  first s  repeat s  first x  repeat x  HotSpot MB  Bromo MB")
    speed_ups = [report(name, take_turns(commands[name], options.vm, host, options.runs))
                 for name in options.names or commands]
    first, repeat = map(statistics.geometric_mean, zip(*speed_ups))
    print(f"{'geometric mean':39}{first:9.2f}{repeat:10.2f}")


if __name__ == "__main__":
    main()
