#!/usr/bin/env python3
"""Shows how the pass's CPU time and peak memory grow when its input grows tenfold.

Both are net of what opt takes to read and verify the same module. The counts of remarks show
whether the pass did the work, or left sites alone as too complex or not analysed.
"""

import re
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from measure import (
    Command,
    Failure,
    Tools,
    argument_parser,
    find_tools,
    positive,
    print_table,
    succeed,
)

GROWTH = 10
PRELUDE = """
#include <stdlib.h>
struct node { struct node *next; long value; };
#define NODE(name, to, number) \\
  struct node *name = malloc(sizeof *name); \\
  if (!name) abort(); \\
  name->next = to; \\
  name->value = number
"""
ENTRY = """
long entry(long n) {
  long sum = 0;
  for (struct node *list = f0(NULL, n), *next; list; list = next) {
    next = list->next;
    sum += list->value;
    free(list);
  }
  return sum;
}
"""


def list_builders(size: int, result: Callable[[int], str]) -> Iterator[str]:
    """Functions that each add a node to a list and pass it on. The entry frees the whole list."""
    for n in range(size):
        yield f"static struct node *f{n}(struct node *, long);"
    yield f"static struct node *f{size}(struct node *list, long n) {{ return list; }}"
    for n in range(size):
        yield f"static struct node *f{n}(struct node *list, long n) {{"
        yield f"  NODE(node, list, n); return {result(n)}; }}"
    yield ENTRY


def chain(size: int) -> Iterator[str]:
    return list_builders(size, lambda n: f"f{n + 1}(node, n + 1)")


def scc(size: int) -> Iterator[str]:
    """A ring with chords, so that every function reaches every other."""
    return list_builders(
        size,
        lambda n: (
            f"n < 2 ? node : n % 2 ? f{(n + 1) % size}(node, n - 1)"
            f" : f{(7 * n + 3) % size}(node, n / 2)"
        ),
    )


def paths(size: int) -> Iterator[str]:
    """Each function calls the next two, so the paths number as the Fibonacci series."""
    return list_builders(size, lambda n: f"f{n + 1}(f{min(n + 2, size)}(node, n), n + 1)")


def function(size: int) -> Iterator[str]:
    """Each step links a node to earlier ones, and fills a scratch array in a loop."""
    yield "long entry(long n) { long sum = 0; NODE(node0, NULL, n);"
    for n in range(1, size):
        yield f"""
          NODE(node{n}, sum % 2 ? node{n - 1} : node{n // 2}, sum);
          long *array{n} = calloc(n, sizeof(long));
          if (!array{n}) abort();
          for (long i = 0; i < n; i++) array{n}[i] = node{n}->next->value + i;
          sum += array{n}[n / 2];
          free(array{n});"""
    yield from (f"free(node{n});" for n in range(size))
    yield "return sum; }"


SHAPES = {shape.__name__: shape for shape in (chain, scc, function, paths)}


@dataclass(frozen=True)
class Cost:
    milliseconds: float
    mebibytes: float
    demoted: int
    gave_up: int


def generate(tools: Tools, shape: str, size: int, folder: Path) -> Path:
    """Returns a module in SSA form, with its calls not inlined."""
    source, module = folder / f"{shape}.c", folder / f"{shape}.bc"
    source.write_text("\n".join([PRELUDE, *SHAPES[shape](size), ""]))
    front_end = [tools.clang, "-O2", "-Xclang", "-disable-llvm-passes", "-emit-llvm", "-c"]
    succeed([*front_end, source, "-o", module])
    succeed([tools.opt, "-passes=inferattrs,function(sroa)", module, "-o", module])
    return module


def cost(tools: Tools, module: Path, rounds: int, limit: int) -> Cost:
    opt: Command = [tools.opt, f"-load-pass-plugin={tools.plugin}", "-disable-output", module]
    own, whole = [], []
    for _ in range(rounds):
        own.append(succeed([*opt, "-passes=no-op-module"]))
        whole.append(succeed([*opt, "-passes=unheap"], limit))
    record = module.with_suffix(".yaml")
    remarks = [f"-pass-remarks-output={record}", "-pass-remarks-filter=unheap"]
    succeed([*opt, "-passes=unheap", *remarks], limit)
    text = record.read_text()
    return Cost(
        milliseconds=1000 * (min(o.seconds for o in whole) - min(o.seconds for o in own)),
        mebibytes=(min(o.peak_kib for o in whole) - min(o.peak_kib for o in own)) / 1024,
        demoted=text.count("--- !Passed"),
        gave_up=len(re.findall(r"^Name: +(TooComplex|NotAnalysed)$", text, re.MULTILINE)),
    )


def cells(now: Cost, before: Cost | None) -> list[str]:
    def growth(figure: Callable[[Cost], float]) -> str:
        return f"{figure(now) / figure(before):.1f}" if before and figure(before) > 0 else ""

    return [
        f"{now.milliseconds:,.0f}",
        growth(lambda c: c.milliseconds),
        f"{now.mebibytes:,.1f}",
        growth(lambda c: c.mebibytes),
        f"{now.demoted:,}",
        f"{now.gave_up:,}",
    ]


def main() -> None:
    parser = argument_parser(__doc__, rounds=3)
    parser.add_argument("--shape", choices=SHAPES, action="append", help="default: all")
    parser.add_argument("--size", type=positive, default=500, help="the smaller size (default 500)")
    parser.add_argument("--limit", type=positive, default=10, help="seconds for a run (default 10)")
    parser.add_argument("--keep", type=Path, help="leave the modules in this folder")
    options = parser.parse_args()
    tools = find_tools(options)

    figures = ["Time, ms", "Growth", "Memory, MiB", "Growth", "Demoted", "Gave up"]
    rows, failures = [], []
    with tempfile.TemporaryDirectory() as scratch:
        for shape in options.shape or SHAPES:
            before = None
            for size in (options.size, options.size * GROWTH):
                folder = Path(options.keep or scratch, str(size))
                folder.mkdir(parents=True, exist_ok=True)
                try:
                    module = generate(tools, shape, size, folder)
                    now = cost(tools, module, options.rounds, options.limit)
                except Failure as failure:
                    failures.append(f"{shape} at {size}: {failure}")
                    rows.append([shape, f"{size:,}", *("-" for _ in figures)])
                    break
                rows.append([shape, f"{size:,}", *cells(now, before)])
                before = now
    print_table("The pass's cost, net of opt's own", ["Shape", "Size", *figures], rows)
    if failures:
        sys.exit("\n".join(failures))


if __name__ == "__main__":
    main()
