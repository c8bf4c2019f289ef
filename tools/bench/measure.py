"""What the benchmarks share: finding the tools, measuring a command, and printing a table."""

import argparse
import os
import resource
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TIMED_OUT = 124

Command = Sequence[str | Path]


class Failure(Exception):
    """A command or a workload did not work. The message says why, in one line."""


@dataclass(frozen=True)
class Tools:
    plugin: Path
    unheap: Path
    clang: str
    opt: str


@dataclass(frozen=True)
class Outcome:
    status: int
    stdout: bytes
    stderr: str
    seconds: float
    peak_kib: int


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"'{text}' is not a positive number")
    return int(text)


def argument_parser(description: str | None, rounds: int) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="unheap's build folder")
    parser.add_argument("--llvm", default="22", help="the LLVM that it was built for (default 22)")
    parser.add_argument(
        "--rounds",
        type=positive,
        default=rounds,
        help=f"runs to take the best of (default {rounds})",
    )
    return parser


def find_tools(options: argparse.Namespace, *others: str) -> Tools:
    build = options.build.resolve()
    tools = Tools(
        plugin=build / "lib/libunheap.so",
        unheap=build / "bin/unheap",
        clang=f"clang-{options.llvm}",
        opt=f"opt-{options.llvm}",
    )
    for built in (tools.plugin, tools.unheap):
        if not built.exists():
            sys.exit(f"{built} is not built: build unheap, or name its folder with --build")
    for program in (tools.clang, tools.opt, "time", *others):
        if not shutil.which(program):
            sys.exit(f"the program '{program}' is not installed")
    return tools


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def cpu_seconds(command: Command, env: dict[str, str] | None = None, status: int = 0) -> float:
    """Times a command with nothing wrapped around it, so it must be known to end."""
    start = children_seconds()
    ended = subprocess.call(
        command,
        env=os.environ | (env or {}),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    if ended != status:
        raise Failure(f"{Path(command[0]).name} ended with status {ended}")
    return children_seconds() - start


def observe(command: Command, env: dict[str, str] | None = None, limit: int = 120) -> Outcome:
    """Runs a command for at most `limit` seconds, and keeps its output and peak memory."""
    settings = [f"{name}={value}" for name, value in (env or {}).items()]
    with tempfile.NamedTemporaryFile("r") as peak:
        # A direct child would inherit Python's peak memory, so the small GNU time starts it.
        wrappers = ["timeout", str(limit), "time", "-qf%M", "-o", peak.name, "env", *settings]
        start = children_seconds()
        done = subprocess.run(
            [*wrappers, *command],
            env=os.environ | {"LC_ALL": "C"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
        )
        seconds = children_seconds() - start
        if done.returncode == TIMED_OUT:
            raise Failure(f"{Path(command[0]).name} ran for over {limit} s")
        stderr = done.stderr.decode(errors="replace")
        return Outcome(done.returncode, done.stdout, stderr, seconds, int(peak.read()))


def succeed(command: Command, limit: int = 120) -> Outcome:
    outcome = observe(command, limit=limit)
    if outcome.status:
        lines = outcome.stderr.splitlines()
        causes = [line for line in lines if "error" in line] or lines or ["no message"]
        raise Failure(f"{Path(command[0]).name} ended with status {outcome.status}: {causes[0]}")
    return outcome


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Prints Markdown whose columns also line up in a terminal."""
    lines = [[cell.replace("|", r"\|") for cell in row] for row in (header, *rows)]
    first, *widths = (max(4, *map(len, column)) for column in zip(*lines, strict=True))
    lines.insert(1, ["-" * first, *(":".rjust(width, "-") for width in widths)])
    print(f"{title}\n")
    for name, *cells in lines:
        print("|", " | ".join([name.ljust(first), *map(str.rjust, cells, widths)]), "|")
    print(flush=True)
