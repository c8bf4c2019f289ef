#!/usr/bin/env python3
"""Times `unheap report` on 100,000 remarks, as one record and spread over 1,000.

The remarks are the plugin's own, for a small program, repeated under other file names.
"""

import subprocess
import tempfile
from pathlib import Path

from measure import argument_parser, cpu_seconds, find_tools, print_table

REMARKS = 100_000
FORMATS: dict[str, list[str]] = {"text": [], "JSON": ["--json"]}
SOURCE = """
#include <stdio.h>
#include <stdlib.h>
void *sink, parse(void *);
__attribute__((noinline)) static char *make(size_t n) { return calloc(n, 1); }
void kept(void) { sink = malloc(8); }
void lent(void) { parse(malloc(16)); }
void local(void) { puts(calloc(32, 1)); }
void owned(size_t n) { puts(make(n)); }
"""


def sample_remarks(unheap: Path, folder: Path) -> list[str]:
    (folder / "sample.c").write_text(SOURCE)
    flags = ["-O2", "-g", "-c", "-fsave-optimization-record", "-foptimization-record-passes=unheap"]
    subprocess.run([unheap, "cc", *flags, "sample.c"], cwd=folder, check=True)
    record = (folder / "sample.opt.yaml").read_text()
    return [f"--- {remark}" for remark in record.split("--- ")[1:]]


def write_build(folder: Path, sample: list[str], files: int) -> int:
    remarks = [
        sample[n % len(sample)].replace("sample.c", f"unit{n // len(sample)}.c")
        for n in range(REMARKS)
    ]
    folder.mkdir()
    return sum(
        (folder / f"{n}.opt.yaml").write_text("".join(remarks[n::files])) for n in range(files)
    )


def main() -> None:
    options = argument_parser(__doc__, rounds=5).parse_args()
    unheap = find_tools(options).unheap
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        sample = sample_remarks(unheap, Path(scratch))
        for files in (1, 1000):
            build = Path(scratch, f"build{files}")
            megabytes = write_build(build, sample, files) / 1e6
            best = [
                min(cpu_seconds([unheap, "report", *flags, build]) for _ in range(options.rounds))
                for flags in FORMATS.values()
            ]
            rows.append([f"{files:,}", f"{megabytes:.0f}", *(f"{time:.2f}" for time in best)])
    print_table(f"CPU seconds to report {REMARKS:,} remarks", ["Files", "MB", *FORMATS], rows)


if __name__ == "__main__":
    main()
