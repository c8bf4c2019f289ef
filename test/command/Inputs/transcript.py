"""Runs the commands that a page shows, and compares what they print with the page.

A fenced block that opens with "```c a.c" is saved as a.c. In a "```console" block, each line that
starts with "$ " runs in a shell, and the lines up to the next one are its output. With --update,
the page is rewritten to match.
"""

import argparse
import difflib
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

BLOCK = re.compile(r"^```(\w+) ?(\S*)\n(.*?)^```$", re.M | re.S)


def replay(page: str, folder: Path, environment: dict[str, str]) -> str:
    def run(command: str) -> str:
        done = subprocess.run(
            ["bash", "-c", command],
            cwd=folder,
            env=environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        status = f"(exit status {done.returncode})\n" if done.returncode else ""
        return f"$ {command}\n{done.stdout}{status}"

    def replay_block(block: re.Match[str]) -> str:
        language, name, text = block.groups()
        if name:
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_text(text, encoding="utf-8")
        if language != "console":
            return block[0]
        return "```console\n" + "".join(map(run, re.findall(r"^\$ (.*)", text, re.M))) + "```"

    return BLOCK.sub(replay_block, page)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--update", action="store_true")
    parser.add_argument("build", type=Path)
    parser.add_argument("page", type=Path)
    options = parser.parse_args()

    expected = options.page.read_text(encoding="utf-8")
    if "```console\n$ " not in expected:
        sys.exit(f"{options.page} shows no command")
    build = options.build.resolve()
    environment = os.environ | {
        "PATH": f"{build}/bin:{os.environ['PATH']}",
        "PLUGIN": f"{build}/lib/libunheap.so",
    }
    with tempfile.TemporaryDirectory() as folder:
        actual = replay(expected, Path(folder), environment)
    if options.update:
        options.page.write_text(actual, encoding="utf-8")
        return 0
    lines = (expected.splitlines(keepends=True), actual.splitlines(keepends=True))
    sys.stdout.writelines(difflib.unified_diff(*lines, str(options.page), "what ran"))
    return int(actual != expected)


if __name__ == "__main__":
    sys.exit(main())
