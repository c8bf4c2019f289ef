"""Reads and builds workloads: C or C++ programs whose comments may hold these directives.

// FLAGS: ...    more flags, for compiling and linking
// NEEDS: ...    Debian packages
// UNITS: 2      compiled twice, with -DUNIT=1 and -DUNIT=2, then linked
// LIBRARY: 1    this unit becomes a shared library
// STACK: 256    the stack's limit, in KiB
"""

import re
import shlex
import sys
from dataclasses import dataclass
from pathlib import Path

from measure import Command, Failure, succeed

WORKLOADS = Path(__file__).resolve().parent / "workloads"
SUFFIXES = (".c", ".cpp")


@dataclass(frozen=True)
class Workload:
    source: Path
    flags: list[str]
    needs: str
    units: int
    library_unit: int
    stack_kib: int

    @property
    def is_cxx(self) -> bool:
        return self.source.suffix == ".cpp"

    @property
    def uses_lto(self) -> bool:
        return any(flag.startswith("-flto") for flag in self.flags)


@dataclass(frozen=True)
class Compiler:
    command: Command
    link_flags: Command = ()


@dataclass(frozen=True)
class Program:
    command: Command
    binaries: list[Path]
    build_seconds: float


def read_workload(source: Path) -> Workload:
    if not source.is_file() or source.suffix not in SUFFIXES:
        sys.exit(f"{source} is not a .c or .cpp file")
    text = source.read_text(encoding="utf-8-sig", errors="replace")

    def directive(name: str) -> str:
        return " ".join(re.findall(rf"^// {name}:(.*)", text, re.MULTILINE)).strip()

    try:
        return Workload(
            source=source.absolute(),
            flags=shlex.split(directive("FLAGS")),
            needs=directive("NEEDS"),
            units=int(directive("UNITS") or 1),
            library_unit=int(directive("LIBRARY") or 0),
            stack_kib=int(directive("STACK") or 0),
        )
    except ValueError as error:
        sys.exit(f"{source} has a bad directive: {error}")


def find_workloads(paths: list[Path]) -> list[Workload]:
    sources: list[Path] = []
    for path in paths:
        found = sorted(file for file in path.rglob("*") if file.suffix in SUFFIXES)
        if path.is_dir() and not found:
            sys.exit(f"{path} holds no .c or .cpp file")
        sources += found or [path]
    return [read_workload(source) for source in sources]


def build(workload: Workload, compiler: Compiler, folder: Path) -> Program:
    """The compiler's command already holds the workload's flags, in the compiler's own spelling."""
    folder.mkdir(parents=True, exist_ok=True)
    program, library = folder / "program", folder / "library.so"
    # Libraries count only when they follow the code that needs them.
    link_flags = [*compiler.link_flags, *(flag for flag in workload.flags if flag[:2] == "-l")]
    steps: list[Command] = []
    objects: list[Path] = []
    for unit in range(1, workload.units + 1):
        source: Command = [f"-DUNIT={unit}", workload.source]
        if unit == workload.library_unit:
            steps.append([*source, "-fPIC", "-shared", *link_flags, "-o", library])
        else:
            objects.append(folder / f"{unit}.o")
            steps.append([*source, "-c", "-o", objects[-1]])
    libraries = [library] if workload.library_unit else []
    steps.append([*objects, *libraries, *link_flags, "-o", program])
    try:
        seconds = sum(succeed([*compiler.command, *step]).seconds for step in steps)
    except Failure as failure:
        if workload.needs and "file not found" in str(failure):
            raise Failure(f"{failure} (it needs {workload.needs})") from failure
        raise
    limit = ["prlimit", f"--stack={workload.stack_kib * 1024}"] if workload.stack_kib else []
    return Program([*limit, program], [program, *libraries], seconds)
