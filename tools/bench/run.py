#!/usr/bin/env python3
"""Compares unheap with clang, gcc, the Attributor, mimalloc and jemalloc, all at -O2.

The two allocators are preloaded into clang's build. Each round runs every contender once, and the
best CPU time counts. A peer that breaks a workload is skipped there; if unheap does, the run fails.
workload.py lists the directives that a workload may carry.
"""

import sys
import tempfile
from collections.abc import Callable, Sequence
from ctypes.util import find_library
from dataclasses import dataclass, field
from pathlib import Path
from statistics import geometric_mean

from chart import Row, bar_chart
from measure import (
    ROOT,
    Failure,
    Outcome,
    Tools,
    argument_parser,
    cpu_seconds,
    find_tools,
    observe,
    positive,
    print_table,
    succeed,
)
from workload import WORKLOADS, Compiler, Program, Workload, build, find_workloads

COUNTER = ROOT / "test/support/Inputs/count-allocations.c"
ATTRIBUTOR = ["-attributor-enable=module", "-max-heap-to-stack-size=4096"]
ALLOCATORS = {"mimalloc": "libmimalloc2.0", "jemalloc": "libjemalloc2"}
BUILDS = ["clang", "unheap", "gcc", "Attributor"]
PEERS = ["clang", "gcc", "Attributor", *ALLOCATORS]


@dataclass
class Contender:
    program: Program
    env: dict[str, str]
    first_run: Outcome
    allocations: int | None = None
    code_bytes: int | None = None
    build_times: list[float] = field(default_factory=list)
    run_times: list[float] = field(default_factory=list)


Contenders = dict[str, Contender]
Results = list[tuple[str, Contenders]]


def compilers(tools: Tools, workload: Workload) -> dict[str, Compiler]:
    driver = ["--driver-mode=g++"] if workload.is_cxx else []
    clang = [tools.clang, *driver, "-O2", *workload.flags]
    gcc = ["g++" if workload.is_cxx else "gcc", "-O2"]
    gcc += ["-flto" if flag == "-flto=thin" else flag for flag in workload.flags]

    def with_linker(*flags: str) -> list[str]:
        return ["-fuse-ld=lld", *(f"-Wl,{flag}" for flag in flags)] if workload.uses_lto else []

    return {
        "clang": Compiler(clang, with_linker()),
        "unheap": Compiler(
            [*clang, f"-fpass-plugin={tools.plugin}"],
            with_linker(f"--load-pass-plugin={tools.plugin}"),
        ),
        "gcc": Compiler(gcc),
        "Attributor": Compiler(
            [*clang, *(word for flag in ATTRIBUTOR for word in ("-mllvm", flag))],
            with_linker(*(f"-mllvm,{flag}" for flag in ATTRIBUTOR)),
        ),
    }


def find_allocators() -> dict[str, str]:
    return {
        name: find_library(name) or sys.exit(f"{name} is not installed: it is in {package}")
        for name, package in ALLOCATORS.items()
    }


def count_allocations(program: Program, counter: Path) -> int | None:
    counts = counter.with_name("counts")
    counts.unlink(missing_ok=True)
    observe(program.command, {"LD_PRELOAD": str(counter), "UNHEAP_COUNTS": str(counts)})
    return int(counts.read_text().split()[0]) if counts.exists() else None


def code_bytes(program: Program) -> int:
    sections = succeed(["size", "-A", *program.binaries]).stdout.splitlines()
    return sum(int(line.split()[1]) for line in sections if line.startswith(b".text"))


def enter(program: Program, env: dict[str, str], reference: Contender | None) -> Contender:
    outcome = observe(program.command, env)
    if reference and outcome.status != reference.first_run.status:
        raise Failure(f"status {outcome.status}, where clang's is {reference.first_run.status}")
    if reference and outcome.stdout != reference.first_run.stdout:
        raise Failure("its output differs from clang's")
    if outcome.status > 128:
        raise Failure(f"killed by signal {outcome.status - 128}")
    return Contender(program, env, outcome)


@dataclass(frozen=True)
class Bench:
    tools: Tools
    allocators: dict[str, str]
    counter: Path
    rounds: int
    build_rounds: int

    def prepare(self, workload: Workload, folder: Path) -> Contenders:
        """Builds each contender, and runs it once to check it."""
        recipes = compilers(self.tools, workload)
        contenders: Contenders = {}
        for name in [*BUILDS, *self.allocators]:
            clang = contenders.get("clang")
            try:
                if clang and name in self.allocators:
                    preload = {"LD_PRELOAD": self.allocators[name]}
                    contenders[name] = enter(clang.program, preload, clang)
                    continue
                program = build(workload, recipes[name], folder / name)
                contender = enter(program, {}, clang)
                contender.allocations = count_allocations(program, self.counter)
                contender.code_bytes = code_bytes(program)
                contender.build_times.append(program.build_seconds)
                contenders[name] = contender
            except Failure as failure:
                if name in ("clang", "unheap"):
                    raise Failure(f"{name}: {failure}") from failure
                print(f"  skipped {name}: {failure}", file=sys.stderr)
        for _ in range(self.build_rounds - 1):
            for name in filter(contenders.__contains__, BUILDS):
                again = build(workload, recipes[name], folder / "again")
                contenders[name].build_times.append(again.build_seconds)
        return contenders

    def compare(self, workload: Workload) -> Contenders:
        with tempfile.TemporaryDirectory() as folder:
            contenders = self.prepare(workload, Path(folder))
            order = list(contenders.values())
            for _ in range(self.rounds):
                for each in order:
                    seconds = cpu_seconds(each.program.command, each.env, each.first_run.status)
                    each.run_times.append(seconds)
                order.append(order.pop(0))
        return contenders


def with_means(rows: list[Row]) -> list[Row]:
    columns = [[r for r in column if r] for column in zip(*(row for _, row in rows), strict=True)]
    return [*rows, ("Geometric mean", [geometric_mean(c) if c else None for c in columns])]


def ratios(
    results: Results, names: Sequence[str], base: str, figure: Callable[[Contender], float]
) -> list[Row]:
    return with_means(
        [
            (workload, [figure(of[n]) / figure(of[base]) if n in of else None for n in names])
            for workload, of in results
        ]
    )


def run_milliseconds(contender: Contender) -> float:
    return 1000 * min(contender.run_times)


def print_ratios(
    title: str,
    results: Results,
    names: Sequence[str],
    base: str,
    unit: str,
    figure: Callable[[Contender], float],
) -> None:
    absolutes = [*(f"{figure(of[base]):,.0f}" for _, of in results), ""]
    rows = [
        [workload, absolute, *(f"{ratio:.2f}" if ratio else "-" for ratio in row)]
        for (workload, row), absolute in zip(
            ratios(results, names, base, figure), absolutes, strict=True
        )
    ]
    print_table(title, ["Workload", f"{base}, {unit}", *names], rows)


def print_allocations(results: Results) -> None:
    def cell(contender: Contender | None) -> str:
        return (
            "-" if not contender or contender.allocations is None else f"{contender.allocations:,}"
        )

    rows = [[workload, *(cell(of.get(name)) for name in BUILDS)] for workload, of in results]
    print_table("Calls that allocate", ["Workload", *BUILDS], rows)


def print_results(results: Results) -> None:
    title = "Speed-up of unheap over each peer, in CPU time (above 1 is a win)"
    print_ratios(title, results, PEERS, "unheap", "ms", run_milliseconds)
    print_allocations(results)
    costs: list[tuple[str, list[str], str, Callable[[Contender], float]]] = [
        ("Peak memory", [*BUILDS[1:], *ALLOCATORS], "KiB", lambda c: c.first_run.peak_kib),
        ("Build time", BUILDS[1:], "ms", lambda c: 1000 * min(c.build_times)),
        ("Code size", BUILDS[1:], "bytes", lambda c: c.code_bytes or 0),
    ]
    for cost, names, unit, figure in costs:
        print_ratios(f"{cost}, relative to clang's", results, names, "clang", unit, figure)


def main() -> None:
    parser = argument_parser(__doc__, rounds=5)
    parser.add_argument("paths", type=Path, nargs="*", help="workloads, or folders of them")
    parser.add_argument(
        "--build-rounds", type=positive, default=1, help="builds to take the best of (default 1)"
    )
    parser.add_argument("--svg", type=Path, help="draw the speed-ups in this file")
    options = parser.parse_args()
    if options.svg and not options.svg.parent.is_dir():
        parser.error(f"there is no folder {options.svg.parent}")
    tools = find_tools(options, "gcc", "g++", "size")
    workloads = find_workloads(options.paths or [WORKLOADS])

    results: Results = []
    with tempfile.TemporaryDirectory() as scratch:
        counter = Path(scratch, "counter.so")
        succeed([tools.clang, "-O2", "-shared", "-fPIC", COUNTER, "-o", counter])
        bench = Bench(tools, find_allocators(), counter, options.rounds, options.build_rounds)
        for workload in workloads:
            print(workload.source.name, file=sys.stderr)
            try:
                results.append((workload.source.stem, bench.compare(workload)))
            except Failure as failure:
                print(f"  FAILED {failure}", file=sys.stderr)

    if results:
        print_results(results)
    if results and options.svg:
        speed_ups = ratios(results, PEERS, "unheap", run_milliseconds)
        options.svg.write_text(bar_chart("Speed-up of unheap over each peer", PEERS, speed_ups))
    if len(results) < len(workloads):
        sys.exit(f"{len(workloads) - len(results)} of {len(workloads)} workloads failed")


if __name__ == "__main__":
    main()
