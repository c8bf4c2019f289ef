"""Builds googletest's own tests with and without the plugin, and compares them test by test.

It needs Debian's googletest package, and takes several minutes on one core. Each test runs in a
process of its own, and must give the plain build's exit status and output.
"""

import argparse
import difflib
import re
import resource
import shlex
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

GTEST = ["googletest/src/gtest-all.cc"]
GMOCK = [*GTEST, "googlemock/src/gmock-all.cc", "googlemock/src/gmock_main.cc"]
PROGRAMS = {
    # Its tests check the program's name.
    "gtest_all_test": [
        *GTEST,
        "googletest/src/gtest_main.cc",
        "googletest/test/gtest_all_test.cc",
    ],
    "gmock_small_tests": [
        *GMOCK,
        "googlemock/test/gmock_test.cc",
        "googlemock/test/gmock-cardinalities_test.cc",
        "googlemock/test/gmock-internal-utils_test.cc",
        "googlemock/test/gmock-nice-strict_test.cc",
    ],
    "larger_tests": [
        *GMOCK,
        "googlemock/test/gmock-actions_test.cc",
        "googlemock/test/gmock-matchers-containers_test.cc",
        "googlemock/test/gmock-spec-builders_test.cc",
        "googletest/test/googletest-death-test-test.cc",
        "googletest/test/googletest-printers-test.cc",
    ],
}
INCLUDES = ["googletest", "googletest/include", "googlemock", "googlemock/include"]
# These stream results, or name a host to stream them to.
LEFT_OUT = ["StreamingListenerTest.*", "ParseFlagsTest.StreamResultTo", "GTestFlagSaverTest.*"]
TIMEOUT_SECONDS = 60


@dataclass
class Cost:
    seconds: float
    demotions: list[str]  # the place of each remark


@dataclass
class Outcome:
    verdict: str
    output: str

    def lines(self) -> list[str]:
        return [self.verdict, *self.output.splitlines()]


@dataclass
class Build:
    folder: Path
    sources: Path
    compiler: list[str]
    link_flags: list[str]
    objects: dict[Path, Cost] = field(default_factory=dict)

    def clang(self, output: Path, arguments: list[str]) -> Cost:
        command = [*self.compiler, *arguments, "-o", str(output)]
        log = output.with_name(f"{output.name}.log")
        before = cpu_seconds()
        with log.open("w") as stream:
            status = subprocess.call(command, stdout=stream, stderr=stream)
        if status:
            sys.exit(f"failed, see {log}: {shlex.join(command)}")
        places = re.findall(r"^(.*?:\d+:\d+): .* does not escape", log.read_text(), re.M)
        return Cost(cpu_seconds() - before, places)

    def make(self, program: str) -> Cost:
        """The cost includes that of the objects which an earlier program shares."""
        self.folder.mkdir(parents=True, exist_ok=True)
        flags = ["-DGMOCK_RENAME_MAIN", *(f"-I{self.sources / folder}" for folder in INCLUDES)]
        units = {self.folder / f"{Path(unit).stem}.o": unit for unit in PROGRAMS[program]}
        for path, unit in units.items():
            if path not in self.objects:
                self.objects[path] = self.clang(path, [*flags, "-c", str(self.sources / unit)])
        link_flags = ["-fuse-ld=lld", *self.link_flags]
        link = self.clang(self.folder / program, [*link_flags, *map(str, units)])
        steps = [*(self.objects[path] for path in units), link]
        return Cost(sum(s.seconds for s in steps), [p for s in steps for p in s.demotions])


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def text_bytes(program: Path) -> int:
    sections = subprocess.check_output(["size", "-A", program], text=True)
    return int(re.findall(r"^\.text +(\d+)", sections, re.M)[0])


def run(program: Path, *arguments: str) -> subprocess.CompletedProcess[str]:
    # GTEST_* variables would change what runs, and where the results go.
    return subprocess.run(
        [f"./{program.name}", *arguments],
        cwd=program.parent,
        env={"LC_ALL": "C"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        errors="backslashreplace",
        timeout=TIMEOUT_SECONDS,
    )


def list_tests(program: Path) -> list[str]:
    listing = run(program, "--gtest_list_tests", "--gtest_filter=-" + ":".join(LEFT_OUT))
    names = [
        suite + test
        for suite, tests in re.findall(r"^(\S+\.)(?: .*)?\n((?:  .*\n)+)", listing.stdout, re.M)
        for test in re.findall(r"^  (\S+)", tests, re.M)
    ]
    if listing.returncode or not names:
        sys.exit(f"{program} lists no tests (status {listing.returncode}):\n{listing.stdout}")
    return names


def run_test(program: Path, test: str) -> Outcome:
    try:
        result = run(program, f"--gtest_filter={test}", "--gtest_print_time=0")
    except subprocess.TimeoutExpired:
        return Outcome("timed out", "")
    if result.returncode:
        verdict = f"failed with status {result.returncode}"
    elif f"[       OK ] {test}" in result.stdout:
        verdict = "passed"
    elif f"[  SKIPPED ] {test}" in result.stdout:
        verdict = "skipped themselves"
    else:
        verdict = "disabled"
    return Outcome(verdict, re.sub(r"0x[0-9a-f]{9,}", "ADDRESS", result.stdout))


def print_differences(expected: dict[str, Outcome], actual: dict[str, Outcome]) -> int:
    different = sorted(t for t in expected | actual if expected.get(t) != actual.get(t))
    for test in different:
        old, new = (side.get(test, Outcome("not listed", "")) for side in (expected, actual))
        print(*difflib.unified_diff(old.lines(), new.lines(), test, test, lineterm=""), sep="\n")
    return len(different)


def compare(program: str, builds: list[Build]) -> int:
    """Counts the differences from the first build."""
    reference = None
    differences = 0
    for build in builds:
        cost = build.make(program)
        path = build.folder / program
        size = text_bytes(path)
        outcomes = {test: run_test(path, test) for test in list_tests(path)}
        reference = reference or (cost.seconds, size, outcomes)
        plain_seconds, plain_size, expected = reference
        verdicts = Counter(outcome.verdict for outcome in outcomes.values())

        print(f"{program}, {build.folder.name}")
        print("  tests:", ", ".join(f"{count} {name}" for name, count in verdicts.most_common()))
        print(f"  build: {cost.seconds:.1f} CPU seconds ({cost.seconds / plain_seconds:.2f}x)")
        print(f"  .text: {size} bytes ({size / plain_size:.2f}x)")
        if build is not builds[0]:
            print(f"  demoted: {len(cost.demotions)} remarks at {len(set(cost.demotions))} places")
            count = print_differences(expected, outcomes)
            print(f"  differences: {count}")
            differences += count
        sys.stdout.flush()
    return differences


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plugin", type=Path, help="the path of libunheap.so")
    parser.add_argument("work", type=Path, help="a folder for the builds and their remarks")
    parser.add_argument("--clang", default="clang++-22", help="the clang++ that the plugin serves")
    parser.add_argument("--sources", type=Path, default=Path("/usr/src/googletest"))
    parser.add_argument("--only", choices=PROGRAMS, help="build just this program")
    options = parser.parse_args()
    plugin, sources = options.plugin.resolve(), options.sources.resolve()
    if not plugin.is_file():
        parser.error(f"no plugin at {plugin}")
    if not (sources / GTEST[0]).is_file():
        parser.error(f"no {GTEST[0]} in {sources}: install Debian's googletest package")

    # The plain build verifies and tracks places for remarks too, so that the times compare.
    plain = [options.clang, "-O2", "-pthread", "-w", "-fverify-intermediate-code", "-Rpass=unheap"]
    plain.append("-fno-caret-diagnostics")
    unheap = [*plain, f"-fpass-plugin={plugin}"]
    in_linker = ["-Xlinker", f"--load-pass-plugin={plugin}"]
    builds = [
        Build(options.work / "plain", sources, plain, []),
        Build(options.work / "unheap", sources, unheap, []),
        Build(options.work / "unheap-lto", sources, [*unheap, "-flto"], in_linker),
    ]
    programs = [options.only] if options.only else PROGRAMS
    return 1 if sum(compare(program, builds) for program in programs) else 0


if __name__ == "__main__":
    sys.exit(main())
