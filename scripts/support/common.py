"""What the test runners and the benchmarks share. Each adds this folder to its `sys.path`."""

import argparse
import os
import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build"
HOST_JDK = Path("/usr/lib/jvm/java-17-openjdk-amd64")
ASM_PACKAGE = "jdk.internal.org.objectweb.asm"


def add_vm_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--vm", type=Path, default=BUILD / "jdk", help="Bromo's JAVA_HOME")


def add_host_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--host", type=Path, default=HOST_JDK,
                        help="the JDK that compiles, and whose VM is the reference")


def require_home(home: Path, parser: argparse.ArgumentParser) -> None:
    if not (home / "bin/java").exists():
        parser.error(f"{home} has no bin/java: run scripts/build, or name a home with --vm")


def directives(source: Path, key: str) -> list[str]:
    """The rest of each line that starts with `// KEY:`."""
    return re.findall(rf"^// {key}:(.*)$", source.read_text("utf-8"), re.M)


def directive_words(source: Path, key: str) -> list[str]:
    return " ".join(directives(source, key)).split()


def export_flag(package: str) -> str:
    return f"--add-exports=java.base/{package}=ALL-UNNAMED"


def environment_with_cache(cache: Path | str) -> dict[str, str]:
    return os.environ | {"BROMO_CACHE_DIR": str(cache)}


def compile_java(jdk: Path, output: Path | str, *arguments: Path | str) -> None:
    """javac runs too briefly for HotSpot's optimising compiler to earn its cost."""
    subprocess.run([jdk / "bin/javac", "-J-XX:TieredStopAtLevel=1", "-d", output, *arguments],
                   check=True)


def compile_jni_library(jdk: Path, output: Path, *arguments: Path | str) -> None:
    subprocess.run(["clang-19", "-shared", "-fPIC", f"-I{jdk}/include", f"-I{jdk}/include/linux",
                    "-o", output, *arguments], check=True)
