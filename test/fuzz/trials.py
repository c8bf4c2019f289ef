"""Tries one batch of seeds: compares the builds, counts demotions, isolates failures."""

import re
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import failures
from builds import Outcome, Toolchain, language_of
from generator.batch import Source, write_batch

DEMOTION = re.compile(r"([\w.]+):(\d+):\d+: (.* does not escape.*)")


@dataclass(frozen=True)
class Failure:
    summary: str
    kept: Path


@dataclass
class Tally:
    programs: int = 0
    demoted: set[int] = field(default_factory=set)
    across_a_call: set[int] = field(default_factory=set)
    failures: list[Failure] = field(default_factory=list)

    def add(self, other: "Tally") -> None:
        self.programs += other.programs
        self.demoted |= other.demoted
        self.across_a_call |= other.across_a_call
        self.failures += other.failures

    def count_demotions(self, remarks: str, sources: list[Source]) -> None:
        seeds_in = {source.path.name: source.seed_at_line for source in sources}
        for file, line, message in DEMOTION.findall(remarks):
            named = re.search(r"p(\d+)_[a-z]", message)
            seed = int(named[1]) if named else seeds_in.get(file, {}).get(int(line))
            if seed is not None:
                self.demoted.add(seed)
                if "(in its frame" in message:
                    self.across_a_call.add(seed)


def _blame(toolchain: Toolchain, seed: int, folder: Path, wanted: Outcome, got: Outcome) -> str:
    if not wanted.is_clean(seed):
        return f"the generator is at fault, since the reference gave: {wanted.describe(seed)}"
    summary = f"expected {wanted.describe(seed)}, got {got.describe(seed)}"
    if toolchain.plain(seed).run(folder).reports.get(seed) != wanted.reports[seed]:
        return f"{summary}; the same flags fail without the plugin too"
    return summary


def try_batch(toolchain: Toolchain, seeds: list[int], keep_in: Path) -> Tally:
    first = seeds[0]
    tally = Tally(programs=len(seeds))
    with tempfile.TemporaryDirectory(dir=toolchain.scratch) as name:
        folder = Path(name)
        toolchain.furnish(folder)
        sources = write_batch(seeds, language_of(first), folder)
        wanted = toolchain.reference(first).run(folder)
        got = toolchain.tested(first).run(folder)
        tally.count_demotions(got.diagnostics, sources)
        suspects = [
            seed
            for seed in seeds
            if not wanted.is_clean(seed) or got.reports.get(seed) != wanted.reports[seed]
        ]
        if len(seeds) > 1:
            for seed in suspects:
                alone = try_batch(toolchain, [seed], keep_in)
                alone.programs = 0
                tally.add(alone)
                if alone.failures and got.reports:
                    suspects = [other for other in suspects if other != seed]
            if tally.failures and not got.reports:
                suspects = []
        # What is left fails alone, or only in this company.
        if suspects:
            label = f"seed-{first}" if len(seeds) == 1 else f"seeds-{first}-{seeds[-1]}"
            summary = _blame(toolchain, suspects[0], folder, wanted, got)
            failures.keep(toolchain, first, got, folder, keep_in / label)
            tally.failures.append(Failure(f"seed {suspects[0]}: {summary}", keep_in / label))
    return tally
