"""Runs the small measurements of benchmarks/survey on Bromo and on HotSpot, and lists them from
Bromo's worst to its best. `ratio` is the time of the fastest HotSpot over Bromo's. `alike` compares
each HotSpot with Bromo over that same class library, and is the least of those ratios."""

import argparse
import json
import re
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from compare import SOURCES, host_of

sys.path.append(str(Path(__file__).resolve().parents[1] / "scripts/support"))
import common  # noqa: E402

TOPICS = SOURCES / "survey"
WORK = common.BUILD / "survey"
COLLECTORS = ("Serial", "Parallel", "G1")

# The nanoseconds and checksum of each measurement, by its full name.
Figures = dict[str, tuple[int, int]]


@dataclass
class Topic:
    """What one process runs."""
    label: str
    class_name: str
    flags: list[str]
    measurements: list[str]

    def without(self, figures: Figures) -> "Topic":
        missing = [name for name in self.measurements if f"{self.label}.{name}" not in figures]
        return Topic(self.label, self.class_name, self.flags, missing)


@dataclass
class Pair:
    """Both VMs over one class library."""
    jdk: Path
    hotspot: Figures
    bromo: Figures


def find_topics(pattern: str) -> list[Topic]:
    topics = []
    for source in sorted(TOPICS.glob("*.java")):
        names = re.findall(r"^  public long (\w+)\(\)", source.read_text("utf-8"), re.MULTILINE)
        variants: dict[str, list[str]] = {source.stem: []}
        if source.stem == "Services":
            # HotSpot would throw one shared exception, with neither message nor trace.
            variants[source.stem].append("-XX:-OmitStackTraceInFastThrow")
        if source.stem == "Allocation":
            variants |= {f"Allocation{name}": [f"-XX:+Use{name}GC"] for name in COLLECTORS}
        for label, flags in variants.items():
            if chosen := [name for name in names if re.search(pattern, f"{label}.{name}")]:
                topics.append(Topic(label, source.stem, flags, chosen))
    return topics


def prepare(host: Path) -> None:
    """Builds the classes, the JNI library and a TLS key, unless they are up to date."""
    library = WORK / "libsurvey.so"
    if library.exists() and all(source.stat().st_mtime < library.stat().st_mtime
                                for source in TOPICS.iterdir()):
        return
    WORK.mkdir(parents=True, exist_ok=True)
    common.compile_java(host, WORK, "-XDignore.symbol.file", *TOPICS.glob("*.java"))
    if not (WORK / "key.p12").exists():
        subprocess.run([host / "bin/keytool", "-genkeypair", "-keyalg", "EC", "-dname", "CN=survey",
                        "-validity", "9999", "-storepass", "survey", "-keystore", WORK / "key.p12"],
                       check=True, capture_output=True)
    common.compile_jni_library(host, library, "-O2", TOPICS / "natives.c")


def run_topic(home: Path, topic: Topic, options: argparse.Namespace) -> Figures:
    # On a busy machine, compiler threads would fall behind by an amount that varies.
    clock, flags = ("cpu", ["-Xbatch"]) if options.cpu else ("wall", [])
    command = [str(home.resolve() / "bin/java"), *flags, *topic.flags, "-Djava.library.path=.",
               "Survey", clock, str(options.seconds), topic.class_name, *topic.measurements]
    with tempfile.TemporaryDirectory() as empty_cache:
        done = subprocess.run(command, cwd=WORK, capture_output=True, text=True, check=False,
                              env=common.environment_with_cache(empty_cache))
    if done.returncode != 0:
        sys.exit(f"{done.stdout}{done.stderr}This failed in {WORK}: {' '.join(command)}")
    rows = (line.split() for line in done.stdout.splitlines())
    return {f"{topic.label}.{name}": (int(nanos), int(checksum)) for name, nanos, checksum in rows}


def run_hotspot(home: Path, topics: list[Topic], options: argparse.Namespace) -> Figures:
    """Keeps the figures, for --reuse."""
    path = WORK / f"{home.resolve().name}-{'cpu' if options.cpu else 'wall'}.json"
    figures: Figures = json.loads(path.read_text("utf-8")) if path.exists() else {}
    for topic in topics:
        wanted = topic.without(figures) if options.reuse else topic
        if wanted.measurements:
            figures |= run_topic(home, wanted, options)
            path.write_text(json.dumps(figures), "utf-8")
    return figures


def run_all(home: Path, topics: list[Topic], options: argparse.Namespace) -> Figures:
    figures: Figures = {}
    for topic in topics:
        figures |= run_topic(home, topic, options)
    return figures


def run_over(jdk: Path, topics: list[Topic], options: argparse.Namespace) -> Figures:
    """Runs Bromo over the class library of another JDK."""
    with tempfile.TemporaryDirectory() as home:
        subprocess.run([options.vm / "bin/bromo", "install", "--quiet", "--jdk", jdk, home],
                       check=True)
        return run_all(Path(home), topics, options)


def report(pairs: list[Pair]) -> None:
    ours = pairs[0].bromo
    ratios = {name: min(pair.hotspot[name][0] for pair in pairs) / nanos
              for name, (nanos, _) in ours.items()}
    alike = {name: min(pair.hotspot[name][0] / pair.bromo[name][0] for pair in pairs)
             for name in ours}
    for number, pair in enumerate(pairs, 1):
        print(f"JDK {number} is {pair.jdk}")
    print(f"{'measurement':36}{'ratio':>7}{'alike':>7}",
          *(f"{f'{vm} {number} ns':>13}" for number in range(1, len(pairs) + 1)
            for vm in ("Bromo", "HotSpot")))
    for name in sorted(ratios, key=ratios.__getitem__):
        print(f"{name:36}{ratios[name]:7.2f}{alike[name]:7.2f}",
              *(f"{pair.bromo[name][0]:13} {pair.hotspot[name][0]:13}" for pair in pairs))
    print(f"{'geometric mean':36}{statistics.geometric_mean(ratios.values()):7.2f}"
          f"{statistics.geometric_mean(alike.values()):7.2f}")
    everyone = [figures for pair in pairs for figures in (pair.bromo, pair.hotspot)]
    if wrong := [name for name in ours if len({figures[name][1] for figures in everyone}) > 1]:
        sys.exit(f"The VMs computed different results in {', '.join(wrong)}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench survey", description=__doc__)
    parser.add_argument("pattern", nargs="?", default="",
                        help="a regular expression that chooses among the Topic.measurement names")
    parser.add_argument("--seconds", type=float, default=0.3,
                        help="how long to time each measurement, once compilation has settled")
    parser.add_argument("--cpu", action="store_true",
                        help="count the process's CPU time, which suits a busy machine")
    parser.add_argument("--jdk", type=Path, action="append", default=[],
                        help="another JDK to compare with, beside the host; may be repeated")
    parser.add_argument("--reuse", action="store_true",
                        help="take HotSpot's figures from earlier runs")
    common.add_vm_option(parser)
    options = parser.parse_args()
    host = host_of(options.vm, parser)
    topics = find_topics(options.pattern)
    if not topics:
        parser.error(f"no measurement matches {options.pattern}")
    if options.seconds <= 0:
        parser.error("--seconds must be more than 0")
    for home in options.jdk:
        if not (home / "bin/java").exists():
            parser.error(f"{home} is not a JDK")

    prepare(host)
    pairs = [Pair(host, run_hotspot(host, topics, options), run_all(options.vm, topics, options))]
    for jdk in options.jdk:
        pairs.append(Pair(jdk, run_hotspot(jdk, topics, options), run_over(jdk, topics, options)))
    report(pairs)


if __name__ == "__main__":
    main()
