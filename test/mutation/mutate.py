"""Shows that the tests can fail: switches off each rule in rules/, and sees one of them fail.

The rules are listed by file in lib/:

    "the rule" = ['code that states it', 'code that switches it off']

White space in the first does not count, and it must match one place. The script works on a copy of
the project. A rule takes a few seconds.
"""

import argparse
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import tomllib
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PARTS = ["lib", "include", "tools", "test", "docs"]
STAGES = [["analyse", "rewrite"], ["programs", "hazards"], ["robustness"]]  # the cheapest first
TIMEOUT_SECONDS = 300


@dataclass
class Rule:
    file: str
    name: str
    old: str
    new: str

    def __str__(self) -> str:
        return f"{self.file}: {self.name}"

    def matches(self, source: str) -> list[re.Match[str]]:
        """Finds `old` however the source is spaced and wrapped."""
        return list(re.finditer(r"\s*".join(map(re.escape, "".join(self.old.split()))), source))

    def switch_off(self, source: str) -> str:
        (match,) = self.matches(source)
        return source[: match.start()] + self.new + source[match.end() :]


def read_rules(folder: Path) -> list[Rule]:
    table = tomllib.loads("".join(path.read_text() for path in sorted(folder.glob("*.toml"))))
    rules = [Rule(file, name, *edit) for file in table for name, edit in table[file].items()]
    stale = [
        f"{rule}: matches {count} places, not one"
        for rule in rules
        if (count := len(rule.matches((ROOT / "lib" / rule.file).read_text()))) != 1
    ]
    if stale:
        sys.exit("\n".join(stale))
    return rules


def run_quietly(*command: str | Path) -> None:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(done.stdout + done.stderr)


class Copy:
    def __init__(self, folder: Path, llvm: str) -> None:
        self.source, self.build = folder / "source", folder / "build"
        for part in PARTS:
            shutil.rmtree(self.source / part, ignore_errors=True)
            shutil.copytree(ROOT / part, self.source / part)
        for name in ("CMakeLists.txt", "LICENSE"):
            shutil.copy2(ROOT / name, self.source)
        # A kept build may hold a mutant's object that is newer than its source.
        for path in (self.source / "lib").rglob("*.c"):
            path.touch()
        llvm_dir = subprocess.check_output([f"llvm-config-{llvm}", "--cmakedir"], text=True).strip()
        options = [f"-DLLVM_DIR={llvm_dir}", "-DCMAKE_BUILD_TYPE=None"]
        run_quietly("cmake", "-S", self.source, "-B", self.build, *options)
        cache = (self.build / "CMakeCache.txt").read_text()
        self.lit: str = re.findall(r"^UNHEAP_LIT:FILEPATH=(.*)", cache, re.MULTILINE)[0]

    def first_failure(self) -> str | None:
        """Builds the plugin, and names a test that fails with it."""
        run_quietly("cmake", "--build", self.build, "--target", "unheap", "--parallel", "2")
        for folders in STAGES:
            with subprocess.Popen(
                [sys.executable, self.lit, "--max-failures=1", *folders],
                cwd=self.build / "test",
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
                start_new_session=True,
            ) as lit:
                try:
                    output = lit.communicate(timeout=TIMEOUT_SECONDS)[0]
                except subprocess.TimeoutExpired:
                    os.killpg(lit.pid, signal.SIGKILL)
                    return f"a time-out in {' or '.join(folders)}"
            if failed := re.search(r"^FAIL: unheap :: (\S+)", output, re.MULTILINE):
                return failed[1]
            if lit.returncode:
                sys.exit(output)
        return None

    def catcher_of(self, rule: Rule) -> str | None:
        path = self.source / "lib" / rule.file
        original = path.read_text()
        path.write_text(rule.switch_off(original))
        try:
            return self.first_failure()
        finally:
            path.write_text(original)


def count_survivors(copy: Copy, rules: list[Rule]) -> int:
    if failure := copy.first_failure():
        sys.exit(f"{failure} fails with every rule on")
    survivors = 0
    for rule in rules:
        catcher = copy.catcher_of(rule)
        survivors += not catcher
        print(f"{rule}: {f'caught by {catcher}' if catcher else 'NOT CAUGHT'}", flush=True)
    return survivors


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="only rules that this regex finds")
    parser.add_argument("--llvm", default="22", help="the major version")
    parser.add_argument("--keep", type=Path, help="a folder for the copy, to reuse its build")
    parser.add_argument("--rules", type=Path, default=Path(__file__).with_name("rules"))
    parser.add_argument("--check", action="store_true", help="only check that each rule matches")
    options = parser.parse_args()
    rules = [rule for rule in read_rules(options.rules) if re.search(options.pattern, str(rule))]
    if not rules:
        sys.exit(f"no rule matches '{options.pattern}'")
    if options.check:
        print(f"{len(rules)} rules match")
        return
    with tempfile.TemporaryDirectory() as folder:
        copy = Copy((options.keep or Path(folder)).resolve(), options.llvm)
        survivors = count_survivors(copy, rules)
    print(f"{len(rules) - survivors} of {len(rules)} caught")
    sys.exit(bool(survivors))


if __name__ == "__main__":
    main()
