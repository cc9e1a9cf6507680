"""Times whole processes on Bromo and on the HotSpot that it was built over, in alternation."""

import argparse
import math
import os
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

SOURCES = Path(__file__).resolve().parent
BUILD = SOURCES.parent / "build"
CLASSES = BUILD / "benchmarks"


@dataclass
class Run:
    seconds: float
    megabytes: float
    output: bytes


def measure(home: Path, command: list[str]) -> Run:
    start = time.perf_counter()
    process = subprocess.Popen([str(home / "bin" / command[0]), *command[1:]],
                               stdout=subprocess.PIPE)
    assert process.stdout
    output = process.stdout.read()
    _, process.returncode, usage = os.wait4(process.pid, 0)
    if process.returncode != 0:
        sys.exit(f"{' '.join(command)} failed on {home}")
    return Run(time.perf_counter() - start, usage.ru_maxrss / 1024, output)


def compare(name: str, command: list[str], homes: list[Path], count: int) -> float:
    """Prints one row, and returns the speed-up."""
    ours, theirs = zip(*([measure(home, command) for home in homes] for _ in range(count)))
    if len({run.output for run in ours + theirs}) != 1:
        sys.exit(f"{name} gave different results on the two VMs")
    seconds = [statistics.median(run.seconds for run in runs) for runs in (ours, theirs)]
    memory = [statistics.median(run.megabytes for run in runs) for runs in (ours, theirs)]
    speed_up = float(seconds[1] / seconds[0])
    print(f"{name:12}{seconds[0]:10.3f}{seconds[1]:11.3f}{speed_up:10.2f}"
          f"{memory[0]:10.0f}{memory[1]:12.0f}{memory[1] / memory[0]:8.2f}", flush=True)
    return speed_up


def main() -> None:
    sources = sorted(SOURCES.glob("*.java"))
    commands = {source.stem: ["java", "-cp", str(CLASSES), source.stem] for source in sources}
    commands["javac"] = ["javac", "-d", str(CLASSES), *map(str, sources)]

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"any of {', '.join(commands)}")
    parser.add_argument("--runs", type=int, default=5, help="how many to take the median of")
    parser.add_argument("--vm", type=Path, default=BUILD / "jdk", help="the Bromo home")
    options = parser.parse_args()
    if unknown := set(options.names) - set(commands):
        parser.error(f"no such benchmark: {', '.join(sorted(unknown))}")
    if options.runs < 1:
        parser.error("--runs must be at least 1")
    marker = options.vm / ".bromo-home"
    if not marker.exists():
        parser.error(f"{options.vm} is not a Bromo home")
    host = Path(marker.read_text("utf-8").strip())

    measure(host, commands["javac"])
    print("benchmark      Bromo s  HotSpot s  speed-up  Bromo MB  HotSpot MB  saving")
    ratios = [compare(name, commands[name], [options.vm, host], options.runs)
              for name in options.names or commands]
    print(f"{'geometric mean':33}{math.prod(ratios) ** (1 / len(ratios)):10.2f}")


if __name__ == "__main__":
    main()
