"""verdicts.py FILE OPT...: runs the pass on FILE and prelude.ll, and checks the verdicts.

A function says which verdicts its allocations must get:

    define void @f() { ; want: Slot StoredInGlobal

Each word is the name of a remark, or `stack` for any placement, or `heap` for any reason. Every
word must fit a verdict, and every verdict a word.
"""

import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

PRELUDE = Path(__file__).with_name("prelude.ll")
FLAGS = "-mtriple=x86_64-linux-gnu -passes=unheap -disable-output -pass-remarks-output=-"
WANT = re.compile(r"^define [^@]*@([\w.]+)\(.*; want: (.*)$", re.MULTILINE)
RECORD = re.compile(r"^--- !(Passed|Missed)\n.*\nName: +(\w+)\nFunction: +(\S+)$", re.MULTILINE)


def verdicts_by_function(module: str, opt: list[str]) -> dict[str, list[set[str]]]:
    """Gives each verdict as the set of words that fit it."""
    records = subprocess.check_output([*opt, *FLAGS.split()], input=module, text=True)
    verdicts = defaultdict(list)
    for kind, name, function in RECORD.findall(records):
        verdicts[function].append({name, "stack" if kind == "Passed" else "heap"})
    return verdicts


def main() -> None:
    path, *opt = sys.argv[1:]
    text = Path(path).read_text()
    wants = WANT.findall(text)
    if not wants or len(wants) != text.count("; want:"):
        sys.exit(f"{path}: each `want:` belongs on a `define` line, and there must be one")
    verdicts = verdicts_by_function(text + PRELUDE.read_text(), opt)
    mistakes = []
    for function, want in wants:
        words, got = set(want.split()), verdicts[function]
        if not words <= set().union(*got) or not all(words & verdict for verdict in got):
            mistakes.append(f"@{function}: want {want}, got {[sorted(each) for each in got]}")
    if mistakes:
        sys.exit("\n".join(mistakes))


if __name__ == "__main__":
    main()
