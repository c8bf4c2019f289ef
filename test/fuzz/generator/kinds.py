"""What every type that owns memory can do, and the types with nothing inside."""

from abc import ABC, abstractmethod
from collections.abc import Callable

from .allocators import random_allocator
from .program import Program


class Kind(ABC):
    """A C type whose values own memory and can be moved by copying their bytes.

    Each operation takes an lvalue with no side effect and returns statements: either
    the operation itself, or a call of a function that holds it.
    """

    is_pointer = True
    inline_chance = 0.1

    def __init__(self, program: Program) -> None:
        self.program = program
        self.name = program.symbol(type(self).__name__.lower())
        self.record = f"{self.name}_r"
        self._functions: dict[str, str] = {}
        self._made_in_place = program.chance(0.3)

    def declare(self, fields: list[str]) -> None:
        self.program.random.shuffle(fields)
        star = "*" if self.is_pointer else ""
        self.program.types.append(
            f"typedef struct {self.record} {self.record};\n"
            f"struct {self.record} {{ {'; '.join(fields)}; }};\n"
            f"typedef {self.record} {star}{self.name};\n"
        )

    def make(self, value: str) -> str:
        """Initialises `value`."""
        if self.program.chance(self.inline_chance):
            return f"{{\n{self._make(value)}}}\n"
        if self._made_in_place:
            init = self.outline("init", "void", "*v", lambda: self._make("(*v)"))
            return f"{init}(&{value});\n"
        new = self.outline(
            "new", self.name, "", lambda: f"{self.name} v;\n{self._make('v')}return v;\n"
        )
        return f"{value} = {new}();\n"

    def use(self, value: str) -> str:
        """Checks all that `value` owns, and adds it to the checksum."""
        if self.program.chance(self.inline_chance):
            return f"{{\n{self._use(value)}}}\n"
        return f"{self.outline('use', 'void', 'v', lambda: self._use('v'))}({value});\n"

    def change(self, value: str) -> str:
        """Edits `value`, which may move, gain or lose blocks."""
        if self.program.chance(self.inline_chance):
            return f"{{\n{self._change(value)}}}\n"
        return f"{self.outline('change', 'void', '*v', lambda: self._change('(*v)'))}(&{value});\n"

    def drop(self, value: str) -> str:
        """Frees all that `value` owns."""
        if self.program.chance(self.inline_chance):
            return f"{{\n{self._drop(value)}}}\n"
        return f"{self.destructor()}({value});\n"

    def destructor(self) -> str:
        return self.outline("drop", "void", "v", lambda: self._drop("v"))

    def finish(self, value: str) -> str:
        return self.use(value) + self.drop(value)

    def duplicate(self, value: str) -> str:
        """Statements after which `value` may be dropped once more, if there are any."""
        return ""

    def parts(self, value: str) -> list[tuple["Kind", str]]:
        """The owning lvalues that are always present inside `value`."""
        return []

    def outline(self, verb: str, result: str, parameter: str, body: Callable[[], str]) -> str:
        """Names the function for `verb`, defining it at first use. `body` may ask for it."""
        if verb not in self._functions:
            self._functions[verb] = f"{self.name}_{verb}"
            parameters = parameter and f"{self.name} {parameter}"
            self.program.function(self._functions[verb], result, parameters, body())
        return self._functions[verb]

    @abstractmethod
    def _make(self, v: str) -> str: ...

    @abstractmethod
    def _use(self, v: str) -> str: ...

    @abstractmethod
    def _change(self, v: str) -> str: ...

    @abstractmethod
    def _drop(self, v: str) -> str: ...


class Cell(Kind):
    """A block of constant size, with a number and its complement at the two ends."""

    inline_chance = 0.4

    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self.allocator = random_allocator(program, single=True)
        self.last = program.weighted({1: 8, 2: 3, 8: 4, 60: 3, 500: 1, 1023: 1, 3000: 1})
        word = program.pick("unsigned", "unsigned", "uint64_t", "unsigned char")
        self.declare([f"{word} word[{self.last + 1}]"])

    def _make(self, v: str) -> str:
        return self.allocator.allocate(v, self.record) + self._change(v)

    def _use(self, v: str) -> str:
        return f"REQUIRE({v}->word[0] + {v}->word[{self.last}] == 255);\nNOTE({v}->word[0]);\n"

    def _change(self, v: str) -> str:
        return f"{v}->word[0] = ROLL();\n{v}->word[{self.last}] = 255 - {v}->word[0];\n"

    def _drop(self, v: str) -> str:
        return self.allocator.release(v)


class Text(Kind):
    """A string from strdup or strndup."""

    inline_chance = 0.4

    def __init__(self, program: Program) -> None:
        super().__init__(program)
        program.types.append(f"typedef char *{self.name};\n")

    def _make(self, v: str) -> str:
        source = self.program.pick('"frame"', '&"frames own their arenas"[ROLL() % 16]')
        limit = self.program.pick(1, 7, 16, 99)
        return f"{v} = {self.program.pick(f'strdup({source})', f'strndup({source}, {limit})')};\n"

    def _use(self, v: str) -> str:
        return f"REQUIRE({v}[0] >= ' ' && {v}[0] <= 'z');\nNOTE(strlen({v}) + {v}[0]);\n"

    def _change(self, v: str) -> str:
        old = self.program.local("old")
        return self.program.pick(
            f"char *{old} = {v};\n{v} = strdup({old});\nfree({old});\n",
            f'{v} = (char *)realloc({v}, strlen({v}) + 10);\nstrcat({v}, " and more");\n',
        )

    def _drop(self, v: str) -> str:
        return f"free({v});\n"


class Bytes(Kind):
    """A block of run-time size, from 0 to past any frame's buffer, passed with its length."""

    is_pointer = False
    inline_chance = 0.25

    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self.allocator = random_allocator(program, single=False)
        self.declare(["char *data", f"{program.pick('size_t', 'unsigned')} size", "char fill"])

    def _size(self) -> str:
        return self.program.pick(
            "ROLL() % 4",
            "ROLL()",
            "ROLL() * 8",
            "ROLL() * 24",
            "ROLL() < 40 ? 9000 : 24",
            f"{self.program.pick(256, 1024, 4096)} - 2 + ROLL() % 4",
        )

    def _fill(self, v: str) -> str:
        return f"{v}.fill = ROLL() % 100;\nmemset({v}.data, {v}.fill, {v}.size);\n"

    def _make(self, v: str) -> str:
        allocate = self.allocator.allocate(f"{v}.data", "char", f"{v}.size")
        return f"{v}.size = {self._size()};\n{allocate}{self._fill(v)}"

    def _use(self, v: str) -> str:
        return (
            f"REQUIRE(!{v}.size || ({v}.data[0] == {v}.fill"
            f" && {v}.data[{v}.size - 1] == {v}.fill));\nNOTE({v}.size + {v}.fill);\n"
        )

    def _change(self, v: str) -> str:
        size = self.program.local("size")
        return (
            f"size_t {size} = 1 + ({self._size()});\n"
            f"if ({size} < {v}.size) {v}.size = {size};\n"
            f"{self.allocator.resize(f'{v}.data', 'char', f'{v}.size', size)}"
            f"{self._use(v)}{v}.size = {size};\n{self._fill(v)}"
        )

    def _drop(self, v: str) -> str:
        return self.allocator.release(f"{v}.data")


class SmallBuffer(Kind):
    """A string that points into its own record until it outgrows it."""

    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self.allocator = random_allocator(program, single=True)
        self.overflow = random_allocator(program, single=False)
        storage = program.pick("char small[16]", "union { char small[16]; size_t capacity; }")
        self.declare(["char *data", "size_t size", storage])

    def _fill(self, v: str) -> str:
        return (
            f"{v}->size = 1 + ROLL() % 32;\n{v}->data = {v}->small;\nif ({v}->size > 16) {{\n"
            f"{self.overflow.allocate(f'{v}->data', 'char', f'{v}->size')}}}\n"
            f"memset({v}->data, {v}->size, {v}->size);\n"
        )

    def _empty(self, v: str) -> str:
        return f"if ({v}->data != {v}->small) {self.overflow.release(f'{v}->data')}"

    def _make(self, v: str) -> str:
        return self.allocator.allocate(v, self.record) + self._fill(v)

    def _use(self, v: str) -> str:
        return f"REQUIRE({v}->data[{v}->size - 1] == (char){v}->size);\nNOTE({v}->data[0]);\n"

    def _change(self, v: str) -> str:
        return self._empty(v) + self._fill(v)

    def _drop(self, v: str) -> str:
        return self._empty(v) + self.allocator.release(v)
