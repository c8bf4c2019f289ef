#!/usr/bin/env python3
"""Times each way of using unheap against the same work without it, in CPU time at -O2.

The default inputs are a small program and a large one. The LTO rows compile and link. The report
row reads the optimization record of a build with the plugin, and of one without.
"""

import re
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from measure import Command, Failure, Tools, argument_parser, find_tools, print_table, succeed
from workload import WORKLOADS, Workload, read_workload

INPUTS = [WORKLOADS / "small-requests.c", WORKLOADS / "stb-image-icon.c"]


@dataclass(frozen=True)
class Interface:
    name: str
    plain: Command
    unheap: Command
    setup: tuple[Command, ...] = ()


def clang_command(tools: Tools, workload: Workload) -> Command:
    driver = ["--driver-mode=g++"] if workload.is_cxx else []
    return [tools.clang, *driver, "-O2", workload.source, *workload.flags]


def interfaces(tools: Tools, workload: Workload, folder: Path) -> list[Interface]:
    """In an order that lets the last one run the programs that the one before it built."""
    clang = clang_command(tools, workload)
    mode = "c++" if workload.is_cxx else "cc"
    cc: Command = [tools.unheap, mode, "-O2", workload.source, *workload.flags]
    plugin = f"-fpass-plugin={tools.plugin}"
    module, plain, ours = folder / "input.bc", folder / "plain", folder / "unheap"
    to_object: Command = ["-c", "-o", folder / "output.o"]
    opt: Command = [tools.opt, "-O2", module, "-o", folder / "output.bc"]
    front_end: Command = [*clang, "-Xclang", "-disable-llvm-passes", "-emit-llvm", "-c"]
    plain_record, our_record = folder / "plain.opt.yaml", folder / "unheap.opt.yaml"

    def lto(name: str, flag: str) -> Interface:
        link: Command = [*clang, flag, "-fuse-ld=lld", "-o", folder / "linked"]
        return Interface(name, link, [*link, plugin, f"-Wl,--load-pass-plugin={tools.plugin}"])

    return [
        Interface(
            "opt",
            opt,
            [*opt, f"-load-pass-plugin={tools.plugin}"],
            setup=([*front_end, "-o", module],),
        ),
        Interface("clang", [*clang, *to_object], [*clang, *to_object, plugin]),
        lto("Full LTO", "-flto"),
        lto("ThinLTO", "-flto=thin"),
        Interface("unheap cc -m=2", [*clang, *to_object], [*cc, *to_object, "-m=2"]),
        Interface(
            "unheap report",
            [tools.unheap, "report", plain_record],
            [tools.unheap, "report", our_record],
            setup=(
                [*clang, *to_object, f"-foptimization-record-file={plain_record}"],
                [*clang, *to_object, f"-foptimization-record-file={our_record}", plugin],
            ),
        ),
        Interface("unheap cc --profile", [*clang, "-o", plain], [*cc, "--profile", "-o", ours]),
        Interface("unheap profile", [plain], [tools.unheap, "profile", "--", ours]),
    ]


def compare(interface: Interface, rounds: int) -> list[str]:
    for command in interface.setup:
        succeed(command)
    times = [
        (succeed(interface.plain).seconds, succeed(interface.unheap).seconds) for _ in range(rounds)
    ]
    plain, ours = min(pair[0] for pair in times), min(pair[1] for pair in times)
    return [f"{1000 * plain:,.0f}", f"{1000 * ours:,.0f}", f"{ours / plain:.2f}"]


def pass_share(tools: Tools, workload: Workload, folder: Path) -> str:
    """By -ftime-report's wall times, against the CPU time of the whole compilation."""
    flags = [f"-fpass-plugin={tools.plugin}", "-ftime-report", "-c", "-o", str(folder / "output.o")]
    outcome = succeed([*clang_command(tools, workload), *flags])
    times = re.findall(r"([\d.]+) \( *[\d.]+%\) +\S*unheap\S*$", outcome.stderr, re.I | re.M)
    if not times:
        raise Failure("-ftime-report does not list the pass")
    seconds = sum(map(float, times))
    return (
        f"The pass takes {1000 * seconds:,.1f} ms, {seconds / outcome.seconds:.1%} of clang's time."
    )


def time_interfaces(tools: Tools, workload: Workload, rounds: int, folder: Path) -> list[str]:
    """Prints a table, and returns what failed."""
    name = workload.source.name
    rows, failures = [], []
    for interface in interfaces(tools, workload, folder):
        try:
            rows.append([interface.name, *compare(interface, rounds)])
        except Failure as failure:
            rows.append([interface.name, "-", "-", "-"])
            failures.append(f"{name}, {interface.name}: {failure}")
    print_table(name, ["Interface", "Without, ms", "With, ms", "Ratio"], rows)
    try:
        print(pass_share(tools, workload, folder), end="\n\n")
    except Failure as failure:
        failures.append(f"{name}, the pass's share: {failure}")
    return failures


def main() -> None:
    parser = argument_parser(__doc__, rounds=2)
    parser.add_argument("inputs", type=Path, nargs="*", help="workloads of one unit each")
    options = parser.parse_args()
    tools = find_tools(options)
    workloads = [read_workload(source) for source in options.inputs or INPUTS]
    for workload in workloads:
        if workload.units > 1:
            parser.error(f"{workload.source} has more than one unit")
    failures = []
    for workload in workloads:
        with tempfile.TemporaryDirectory() as folder:
            failures += time_interfaces(tools, workload, options.rounds, Path(folder))
    if failures:
        sys.exit("\n".join(failures))


if __name__ == "__main__":
    main()
