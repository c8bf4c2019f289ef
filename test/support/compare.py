"""Builds a program with and without the plugin, runs both, and counts their allocations.

Fails if their output or exit status differs, or if the plugin's build leaks more blocks.
All other arguments, the sources among them, go to clang after -O2.
"""

import argparse
import difflib
import os
import shlex
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

COUNTER = Path(__file__).parent / "Inputs/count-allocations.c"
TIMEOUT_SECONDS = 120


@dataclass
class Run:
    transcript: list[str]
    allocations: int
    leaked: int


def build(command: list[str], output: Path) -> Path:
    if subprocess.run([*command, "-o", output], check=False).returncode:
        sys.exit(f"compare: the build failed: {shlex.join(command)}")
    return output


def run(program: Path, counter: Path) -> Run:
    counts = program.with_suffix(".counts")
    try:
        done = subprocess.run(
            ["program"],
            executable=program,
            env={**os.environ, "LD_PRELOAD": str(counter), "UNHEAP_COUNTS": str(counts)},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=TIMEOUT_SECONDS,
            check=False,
        )
    except subprocess.TimeoutExpired:
        sys.exit(f"compare: the {program.name} build ran for over {TIMEOUT_SECONDS} seconds")
    transcript = [
        *(f"stdout: {line!r}" for line in done.stdout.splitlines(keepends=True)),
        *(f"stderr: {line!r}" for line in done.stderr.splitlines(keepends=True)),
        f"exit status: {done.returncode}",
    ]
    if not counts.exists():
        print(*transcript, sep="\n", file=sys.stderr)
        sys.exit(f"compare: the {program.name} build did not exit normally")
    allocations, leaked = map(int, counts.read_text().split())
    return Run(transcript, allocations, leaked)


def percent(text: str) -> float:
    return float(text.removesuffix("%"))


def parse_arguments() -> tuple[argparse.Namespace, list[str]]:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--plugin", type=Path, required=True)
    parser.add_argument("--clang", type=shlex.split, required=True, help="the command to run clang")
    parser.add_argument(
        "--with",
        dest="plugin_flags",
        metavar="FLAGS",
        type=shlex.split,
        default=[],
        help="flags for the plugin's build alone, as in --with='-Rpass=unheap'",
    )
    goal = parser.add_mutually_exclusive_group()
    goal.add_argument("--max-left", type=percent, help="percent of allocations that may remain")
    goal.add_argument("--unchanged", action="store_true", help="all allocations must remain")
    return parser.parse_known_args()


def build_and_run(options: argparse.Namespace, flags: list[str], folder: Path) -> tuple[Run, Run]:
    clang = [*options.clang, "-O2"]
    counter = build([*clang, "-shared", "-fPIC", str(COUNTER)], folder / "counter.so")
    if any(flag.endswith((".cpp", ".cc")) for flag in flags):
        clang.append("--driver-mode=g++")
    # -fplugin loads it early enough for clang 19 to know its -mllvm options.
    plugin = [f"-fpass-plugin={options.plugin}", f"-fplugin={options.plugin}"]
    if any(flag.startswith("-flto") for flag in flags):
        clang.append("-fuse-ld=lld")
        plugin.append(f"-Wl,--load-pass-plugin={options.plugin}")
    plain = build([*clang, *flags], folder / "plain")
    demoted = build([*clang, *flags, *plugin, *options.plugin_flags], folder / "unheap")
    return run(plain, counter), run(demoted, counter)


def main() -> None:
    options, flags = parse_arguments()
    with tempfile.TemporaryDirectory() as folder:
        before, after = build_and_run(options, flags, Path(folder))
    print(f"allocations: {before.allocations} -> {after.allocations}")

    if before.transcript != after.transcript:
        changes = difflib.unified_diff(
            before.transcript, after.transcript, "plain", "unheap", lineterm=""
        )
        sys.exit("\n".join(["compare: the programs behave differently", *changes]))
    if after.leaked > before.leaked:
        sys.exit(f"compare: leaked blocks rose from {before.leaked} to {after.leaked}")
    if options.unchanged and after.allocations != before.allocations:
        sys.exit("compare: the number of allocations changed")
    left = options.max_left
    if left is not None and after.allocations * 100 > before.allocations * left:
        sys.exit(f"compare: more than {left:g}% of the allocations are left")


if __name__ == "__main__":
    main()
