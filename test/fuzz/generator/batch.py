"""Generates programs, and joins them into sources that one compilation covers."""

from dataclasses import dataclass
from pathlib import Path

from .bodies import Functions, Signature
from .composites import (
    Array,
    Composite,
    Counted,
    Hooked,
    Interior,
    List,
    Record,
    Tree,
    Variant,
    Virtual,
)
from .kinds import Bytes, Cell, Kind, SmallBuffer, Text
from .program import Language, Program

STANDARD_HEADERS = ("functional", "list", "map", "memory", "string", "vector")


def _random_kinds(program: Program) -> list[Kind]:
    leaves: dict[type[Kind], int] = {Cell: 6, Bytes: 3, Text: 2, SmallBuffer: 1}
    composites: dict[type[Composite], int] = {
        Record: 6,
        Array: 4,
        List: 3,
        Tree: 2,
        Variant: 2,
        Interior: 2,
        Counted: 2,
        Hooked: 2,
        Virtual: 6 * program.is_cxx,
    }
    kinds = [program.weighted(leaves)(program) for _ in range(program.pick(1, 1, 1, 2))]
    for _ in range(program.pick(0, 1, 1, 1, 2)):
        kinds.append(program.weighted(composites)(program, kinds[-1], program.pick(*kinds)))
    return kinds


def generate(seed: int, language: Language) -> tuple[str, str]:
    """The two units of one program, whose entries are pSEED_run and pSEED_collect."""
    program = Program(seed, language)
    work = Functions(program, _random_kinds(program)).define(Signature())
    run = program.function(f"p{seed}_run", "void", "", f"{work}(fuzz_depth);\n")
    collect = program.function(f"p{seed}_collect", "void", "", "".join(program.collectors))
    return program.units([run, collect])


@dataclass(frozen=True)
class Source:
    path: Path
    # The seed that each line belongs to, counting from 1.
    seed_at_line: dict[int, int]


def write_batch(seeds: list[int], language: Language, folder: Path) -> list[Source]:
    programs = {seed: generate(seed, language) for seed in seeds}
    entries = "".join(f"{{{seed}, p{seed}_run, p{seed}_collect}},\n" for seed in seeds)
    table = f"const struct fuzz_program fuzz_programs[] = {{\n{entries}{{0, 0, 0}}}};\n"
    sources = []
    for unit, stem in enumerate(("first", "second")):
        texts = {seed: units[unit] for seed, units in programs.items() if units[unit]}
        if not texts:
            continue
        lines = ['#include "prelude.h"\n']
        if any("std::" in text for text in texts.values()) and language is Language.STL:
            lines += [f"#include <{header}>\n" for header in STANDARD_HEADERS]
        seed_at_line = {}
        for seed, text in texts.items():
            for line in text.splitlines(keepends=True):
                lines.append(line)
                seed_at_line[len(lines)] = seed
        path = folder / f"{stem}.{'c' if language is Language.C else 'cpp'}"
        path.write_text("".join(lines) + ("" if unit else table))
        sources.append(Source(path, seed_at_line))
    return sources
