#!/usr/bin/env python3
"""Builds generated programs with the plugin and without, and compares their runs.

Options for the plugin come from UNHEAP_OPTIONS. Each failing program is kept in a
folder of its own, with a reproduce.sh. The status is 1 if any program failed.
"""

import argparse
import os
import re
import shutil
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import groupby
from pathlib import Path

import failures
from builds import BATCH_SIZE, SANITIZERS, Toolchain
from trials import Tally, try_batch

PROGRESS_EVERY = 1000


def seed_range(text: str) -> range:
    match = re.fullmatch(r"(\d{1,9})(?:-(\d{1,9}))?", text)
    seeds = range(int(match[1]), int(match[2] or match[1]) + 1) if match else None
    if not seeds:
        raise argparse.ArgumentTypeError(f"'{text}' is not a seed or a rising range, like 0-999")
    return seeds


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    subject = parser.add_mutually_exclusive_group(required=True)
    subject.add_argument("--plugin", type=Path, help="the libunheap.so to test")
    subject.add_argument("--no-plugin", action="store_true", help="test the programs themselves")
    add("--seeds", type=seed_range, required=True, metavar="A-B", help="both ends included")
    add("--llvm", type=int, default=22, help="major version of clang (default: %(default)s)")
    add("-j", "--jobs", type=int, default=1, help="batches tried at once")
    add("--checked", action="store_true", help="use the plugin's checked mode, under ASan")
    add("--sanitize", action="store_true", help="add ASan, LSan and UBSan to the tested build")
    add("--flag", action="append", default=[], help="add to the tested build, as in --flag=-O3")
    add("--keep", type=Path, default=Path("fuzz-failures"), help="folder for failing programs")
    add("--max-failures", type=int, default=20, metavar="N", help="stop after this many")
    add("--reduce", action="store_true", help="shrink each failing program with cvise")
    arguments = parser.parse_args()
    if arguments.jobs < 1:
        parser.error("--jobs must be at least 1")
    if arguments.plugin and not arguments.plugin.is_file():
        parser.error(f"no plugin at {arguments.plugin}")
    for tool in [f"clang-{arguments.llvm}", *["cvise"] * arguments.reduce]:
        if not shutil.which(tool):
            parser.error(f"{tool} is not installed")
    return arguments


def toolchain_for(arguments: argparse.Namespace, scratch: Path) -> Toolchain:
    options = [os.environ.get("UNHEAP_OPTIONS", "")]
    flags = list(arguments.flag)
    if arguments.checked:
        options.append("check")
        flags.append("-fsanitize=address")
    if arguments.sanitize:
        flags += SANITIZERS
    plugin = arguments.plugin and arguments.plugin.resolve()
    return Toolchain(arguments.llvm, plugin, " ".join(options).strip(), flags, scratch)


def totals(tally: Tally) -> str:
    def share(seeds: set[int]) -> str:
        return f"{len(seeds)} ({len(seeds) / tally.programs:.0%})"

    return (
        f"{tally.programs} programs, {len(tally.failures)} failed, {share(tally.demoted)} "
        f"with a demotion, {share(tally.across_a_call)} across a call"
    )


def run_campaign(arguments: argparse.Namespace, toolchain: Toolchain) -> Tally:
    seeds: range = arguments.seeds
    batches = [list(batch) for _, batch in groupby(seeds, lambda s: s // BATCH_SIZE)]
    trial = partial(try_batch, toolchain, keep_in=arguments.keep.resolve())
    total = Tally()
    with ProcessPoolExecutor(arguments.jobs) as pool:
        for tally in pool.map(trial, batches):
            total.add(tally)
            for failure in tally.failures:
                print(f"{failure.summary}\n  {failure.kept}/reproduce.sh", flush=True)
            if tally.failures and len(total.failures) >= arguments.max_failures:
                print("stopping: too many failures")
                pool.shutdown(cancel_futures=True)
                break
            if total.programs % PROGRESS_EVERY < tally.programs:
                print(f"so far: {totals(total)}", file=sys.stderr)
    return total


def main() -> int:
    arguments = parse_arguments()
    start = time.monotonic()
    with tempfile.TemporaryDirectory(prefix="unheap-fuzz-") as scratch:
        toolchain = toolchain_for(arguments, Path(scratch))
        toolchain.build_harness()
        total = run_campaign(arguments, toolchain)
    seconds = time.monotonic() - start
    if arguments.reduce:
        for failure in total.failures:
            reduced = failures.reduce(failure.kept, arguments.jobs)
            print(f"{'reduced' if reduced else 'could not reduce'} {failure.kept}")
    print(f"{totals(total)}, in {seconds:.0f} s")
    return int(bool(total.failures))


if __name__ == "__main__":
    sys.exit(main())
