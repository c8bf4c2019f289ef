"""How a batch of programs is compiled and run, with the plugin and without."""

import os
import random
import re
import shlex
import shutil
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

from generator.program import Language

HERE = Path(__file__).resolve().parent
# Consecutive seeds share a language and flags, so that one compilation serves them all.
BATCH_SIZE = 25
SECONDS_ALLOWED = 300
RUN_ENVIRONMENT = {
    "GLIBC_TUNABLES": "glibc.malloc.tcache_count=0",
    "ASAN_OPTIONS": "allocator_may_return_null=1:detect_stack_use_after_return=1",
}
SANITIZERS = ("-fsanitize=address,undefined", "-fno-sanitize-recover=all")


def language_of(seed: int) -> Language:
    batch = seed // BATCH_SIZE
    if batch % 41 == 5:
        return Language.STL
    return Language.CXX if batch % 6 == 3 else Language.C


def flags_of(seed: int) -> list[str]:
    batch = seed // BATCH_SIZE
    dice = random.Random(batch)
    flags = [("-O2", "-O1", "-O3", "-Os", "-O2")[batch % 5]]
    flags += [flag for flag in ("-g", "-fPIC", "-fno-strict-aliasing") if dice.random() < 0.2]
    flags += {2: ["-flto"], 4: ["-flto=thin"]}.get(batch % 7, [])
    if language_of(seed) is not Language.C:
        flags.append(dice.choice(("-std=c++17", "-std=c++20")))
    return flags


def sources_in(folder: Path) -> list[str]:
    return sorted(path.name for path in folder.iterdir() if path.suffix in (".c", ".cpp"))


@dataclass(frozen=True)
class Outcome:
    # What the harness said of each seed. Empty if the build failed.
    reports: dict[int, str]
    diagnostics: str

    def is_clean(self, seed: int) -> bool:
        return bool(re.fullmatch(r"sum \w+ leaked 0", self.reports.get(seed, "")))

    def describe(self, seed: int) -> str:
        return self.reports.get(seed, "did not build or start")


@dataclass(frozen=True)
class Build:
    """One way to build the sources in a folder, which also holds the harness."""

    name: str
    compiler: str
    flags: list[str]
    environment: dict[str, str] = field(default_factory=dict)

    def command(self, folder: Path) -> list[str]:
        sources = sources_in(folder)
        return [self.compiler, *self.flags, "-fuse-ld=lld", *sources, "harness.o", "-o", self.name]

    def as_shell(self, folder: Path) -> str:
        def with_environment(environment: dict[str, str], command: list[str]) -> str:
            return shlex.join(["env", *(f"{k}={v}" for k, v in environment.items()), *command])

        build = with_environment(self.environment, self.command(folder))
        return f"{build} &&\n  {with_environment(RUN_ENVIRONMENT, [f'./{self.name}'])}"

    def run(self, folder: Path) -> Outcome:
        diagnostics, output = "", ""
        steps = ((self.command(folder), self.environment), ([f"./{self.name}"], RUN_ENVIRONMENT))
        for command, environment in steps:
            try:
                done = subprocess.run(
                    command,
                    cwd=folder,
                    env=os.environ | environment,
                    capture_output=True,
                    text=True,
                    errors="replace",
                    timeout=SECONDS_ALLOWED,
                    check=False,
                )
            except subprocess.TimeoutExpired as error:
                return Outcome({}, f"{diagnostics}{error}\n")
            diagnostics += done.stdout + done.stderr
            if done.returncode:
                return Outcome({}, diagnostics)
            output = done.stdout
        # A later line for a seed, such as a failing exit, replaces the earlier one.
        lines = re.findall(r"^(\d+) (.*)$", output, re.MULTILINE)
        return Outcome({int(seed): report for seed, report in lines}, diagnostics)


@dataclass(frozen=True)
class Toolchain:
    llvm: int
    plugin: Path | None
    plugin_options: str
    tested_flags: list[str]
    scratch: Path

    def build_harness(self) -> None:
        source, output = HERE / "harness.c", self.scratch / "harness.o"
        subprocess.run(
            [f"clang-{self.llvm}", "-O1", "-fPIC", "-c", source, "-o", output], check=True
        )

    def furnish(self, folder: Path) -> None:
        shutil.copy(self.scratch / "harness.o", folder)
        shutil.copy(HERE / "prelude.h", folder)

    def _build(self, name: str, seed: int, flags: list[str]) -> Build:
        driver = "clang" if language_of(seed) is Language.C else "clang++"
        environment = {"UNHEAP_OPTIONS": self.plugin_options} if name == "tested" else {}
        return Build(name, f"{driver}-{self.llvm}", flags, environment)

    def reference(self, seed: int) -> Build:
        """The cheapest build that is right."""
        return self._build("reference", seed, ["-O0", "-w"])

    def plain(self, seed: int) -> Build:
        """The seed's flags without the plugin, to tell its faults from the compiler's."""
        return self._build("plain", seed, [*flags_of(seed), "-w"])

    def sanitized(self, seed: int) -> Build:
        """Rejects the incorrect programs that reduction produces."""
        errors = ("return-type", "uninitialized", "format")
        return self._build("sanitized", seed, [*SANITIZERS, *(f"-Werror={e}" for e in errors)])

    def tested(self, seed: int) -> Build:
        flags = [*flags_of(seed), "-w", "-fverify-intermediate-code", *self.tested_flags]
        if self.plugin:
            flags += [f"-fpass-plugin={self.plugin}", "-Rpass=unheap", "-fno-caret-diagnostics"]
        if any(flag.startswith("-flto") for flag in flags):
            # lld verifies the IR by itself.
            flags.append("-Wl,--thinlto-jobs=1")
            if self.plugin:
                flags.append(f"-Wl,--load-pass-plugin={self.plugin}")
        return self._build("tested", seed, flags)
