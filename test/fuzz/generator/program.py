"""The declarations of one program, and their division into translation units."""

import random
import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from enum import Enum
from typing import TypeVar

T = TypeVar("T")


class Language(Enum):
    C = "C"
    CXX = "C++"
    STL = "C++ with the standard containers"


@dataclass(frozen=True)
class Definition:
    name: str
    declaration: str
    text: str
    unit: int
    exported: bool


class Program:
    """Collects definitions. Names carry the seed, so programs can share a file."""

    def __init__(self, seed: int, language: Language) -> None:
        self.seed = seed
        self.language = language
        self.random = random.Random(seed)
        self.types: list[str] = []
        self.definitions: list[Definition] = []
        # Statements that use and free whatever has escaped.
        self.collectors: list[str] = []
        self._names = 0
        self._second_unit_share = 0.25 if self.chance(0.25) else 0.0

    @property
    def is_cxx(self) -> bool:
        return self.language is not Language.C

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def pick(self, *choices: T) -> T:
        return self.random.choice(choices)

    def weighted(self, weights: dict[T, int]) -> T:
        return self.random.choices(list(weights), list(weights.values()))[0]

    def local(self, stem: str) -> str:
        self._names += 1
        return f"{stem}{self._names}"

    def symbol(self, stem: str) -> str:
        return f"p{self.seed}_{self.local(stem)}"

    def condition(self) -> str:
        return f"ROLL() < {self.pick(64, 128, 192)}"

    def rarely(self) -> str:
        return f"ROLL() < {self.pick(24, 48, 80)}"

    def count(self) -> str:
        """An expression from 1 to 4, to be evaluated once."""
        return self.pick("1 + ROLL() % 4", "1 + ROLL() % 2", "2", "3")

    def repeat(self, body: str) -> str:
        left = self.local("left")
        return f"for (unsigned {left} = {self.count()}; {left}; {left}--) {{\n{body}}}\n"

    def function(
        self, name: str, result: str, parameters: str, body: str, *, far: bool = False
    ) -> str:
        """Defines a function, in the second unit if `far`, and returns its name."""
        attribute = self.weighted({"noinline": 60, "": 38, "weak": 1, "cold": 1})
        head = f"{result} {name}({parameters or 'void'})"
        marks = f"__attribute__(({attribute})) " if attribute else ""
        unit = int(far or self.chance(self._second_unit_share))
        exported = attribute == "weak" or self.chance(0.1)
        text = f"{marks}{head} {{\n{body}}}\n"
        self.definitions.append(Definition(name, head, text, unit, exported))
        return name

    def variable(self, name: str, declaration: str, initial: str = "") -> str:
        text = f"{declaration} = {initial};\n" if initial else f"{declaration};\n"
        self.definitions.append(Definition(name, declaration, text, 0, self.chance(0.2)))
        return name

    def export(self, names: Collection[str]) -> None:
        self.definitions = [
            replace(each, exported=True) if each.name in names else each
            for each in self.definitions
        ]

    def units(self, entries: list[str]) -> tuple[str, str]:
        """Both units' text. The first one can name `entries`; the second may be empty."""
        bodies = ["".join(d.text for d in self.definitions if d.unit == u) for u in (0, 1)]
        mentioned = [set(re.findall(r"p\d+_\w+", body)) for body in bodies]
        mentioned[0].update(entries)
        prototypes: list[list[str]] = [[], []]
        variables: list[list[str]] = [[], []]
        functions: list[list[str]] = [[], []]
        for each in self.definitions:
            shared = each.name in mentioned[1 - each.unit]
            linkage = "extern" if shared or each.exported else "static"
            if shared:
                prototypes[1 - each.unit].append(f"extern {each.declaration};\n")
            is_function = each.text.endswith("}\n")
            if is_function or linkage == "extern":
                prototypes[each.unit].append(f"{linkage} {each.declaration};\n")
            section = functions if is_function else variables
            section[each.unit].append(("static " if linkage == "static" else "") + each.text)
        first, second = (
            "".join(self.types + prototypes[u] + variables[u] + functions[u]) for u in (0, 1)
        )
        return first, second if bodies[1] else ""
