"""Types that own values of other types."""

from abc import abstractmethod

from .allocators import random_allocator
from .kinds import Kind
from .program import Program


class Composite(Kind):
    inline_chance = 0.05

    def __init__(self, program: Program, item: Kind, other: Kind) -> None:
        super().__init__(program)
        self.item = item
        self.other = other
        self.allocator = random_allocator(program, single=not isinstance(self, Array))
        self._declare()

    @abstractmethod
    def _declare(self) -> None: ...


class Record(Composite):
    """One or two values, in a heap block or in a struct that is passed by value."""

    def _declare(self) -> None:
        self.is_pointer = self.program.chance(0.65)
        self.dot = "->" if self.is_pointer else "."
        self.fields = [(self.item, "first"), (self.other, "second")][: self.program.pick(1, 2)]
        spare = self.program.pick("char spare", "long spare", "double spare[3]")
        self.declare(
            [f"{kind.name} {field}" for kind, field in self.fields]
            + [spare] * self.program.pick(0, 1)
        )

    def parts(self, value: str) -> list[tuple[Kind, str]]:
        return [(kind, f"{value}{self.dot}{field}") for kind, field in self.fields]

    def _make(self, v: str) -> str:
        own = self.allocator.allocate(v, self.record) if self.is_pointer else ""
        return own + "".join(kind.make(part) for kind, part in self.parts(v))

    def _use(self, v: str) -> str:
        return "".join(kind.use(part) for kind, part in self.parts(v))

    def _change(self, v: str) -> str:
        kind, part = self.program.pick(*self.parts(v))
        if self.is_pointer and self.program.chance(0.4):
            return self.allocator.resize(v, self.record, "1", "1")
        return kind.drop(part) + kind.make(part)

    def _drop(self, v: str) -> str:
        own = self.allocator.release(v) if self.is_pointer else ""
        return "".join(kind.drop(part) for kind, part in self.parts(v)) + own


class Interior(Composite):
    """A record known only by a pointer into it, past its end, or with a tag bit set."""

    def _declare(self) -> None:
        self.program.types.append(
            f"typedef struct {{ long before; {self.item.name} item; long link; }} {self.record};\n"
            f"typedef char *{self.name};\n"
        )
        self.offset = self.program.pick(
            f"offsetof({self.record}, link)",
            f"offsetof({self.record}, item)",
            f"sizeof({self.record})",
            "",
        )

    def _container(self, v: str) -> str:
        start = f"{v} - {self.offset}" if self.offset else f"(uintptr_t){v} & ~(uintptr_t)1"
        return f"(({self.record} *)({start}))"

    def parts(self, value: str) -> list[tuple[Kind, str]]:
        return [(self.item, f"{self._container(value)}->item")]

    def _make(self, v: str) -> str:
        whole = self.program.local("whole")
        handle = f"{whole} + {self.offset}" if self.offset else f"((uintptr_t){whole} | 1)"
        return (
            f"{self.record} *{whole};\n{self.allocator.allocate(whole, self.record)}"
            f"{self.item.make(f'{whole}->item')}{v} = (char *){handle};\n"
        )

    def _use(self, v: str) -> str:
        return self.item.use(f"{self._container(v)}->item")

    def _change(self, v: str) -> str:
        return self.item.change(f"{self._container(v)}->item")

    def _drop(self, v: str) -> str:
        whole = self._container(v)
        return self.item.drop(f"{whole}->item") + self.allocator.release(whole)


class Variant(Composite):
    """A tagged union of two owning types and a number."""

    is_pointer = False

    def _declare(self) -> None:
        number = self.program.pick("long", "double", "unsigned")
        union = f"union {{ {self.item.name} item; {self.other.name} other; {number} number; }} as"
        self.declare(["unsigned tag", union])

    def _by_tag(self, v: str, item: str, other: str, number: str) -> str:
        return (
            f"if ({v}.tag == 0) {{\n{item}}} else if ({v}.tag == 1) {{\n{other}}}"
            f" else {{\n{number}}}\n"
        )

    def _make(self, v: str) -> str:
        item, other = self.item.make(f"{v}.as.item"), self.other.make(f"{v}.as.other")
        return f"{v}.tag = ROLL() % 3;\n" + self._by_tag(v, item, other, f"{v}.as.number = 7;\n")

    def _use(self, v: str) -> str:
        item, other = self.item.use(f"{v}.as.item"), self.other.use(f"{v}.as.other")
        return self._by_tag(v, item, other, f"NOTE({v}.as.number);\n")

    def _change(self, v: str) -> str:
        return self.drop(v) + self.make(v)

    def _drop(self, v: str) -> str:
        return self._by_tag(v, self.item.drop(f"{v}.as.item"), self.other.drop(f"{v}.as.other"), "")


class Counted(Composite):
    """A value with a reference count, so that a drop need not free."""

    def _declare(self) -> None:
        self.declare([f"{self.program.pick('int', 'long')} owners", f"{self.item.name} item"])

    def duplicate(self, value: str) -> str:
        return f"{value}->owners++;\n"

    def _make(self, v: str) -> str:
        allocate = self.allocator.allocate(v, self.record)
        return f"{allocate}{v}->owners = 1;\n{self.item.make(f'{v}->item')}"

    def _use(self, v: str) -> str:
        return f"NOTE({v}->owners);\n{self.item.use(f'{v}->item')}"

    def _change(self, v: str) -> str:
        return self.item.change(f"{v}->item")

    def _drop(self, v: str) -> str:
        return (
            f"if (!--{v}->owners) {{\n{self.item.drop(f'{v}->item')}{self.allocator.release(v)}}}\n"
        )


class List(Composite):
    """A linked list that is never empty, sometimes with links back."""

    def _declare(self) -> None:
        self.links_back = self.program.chance(0.3)
        back = [f"{self.record} *previous"] if self.links_back else []
        self.declare([f"{self.record} *next", f"{self.item.name} item", *back])

    def parts(self, value: str) -> list[tuple[Kind, str]]:
        return [(self.item, f"{value}->item")]

    def _push(self, v: str) -> str:
        node = self.program.local("node")
        back = f"if ({v}) {v}->previous = {node};\n" if self.links_back else ""
        return (
            f"{self.name} {node};\n{self.allocator.allocate(node, self.record)}"
            f"{self.item.make(f'{node}->item')}{node}->next = {v};\n{back}{v} = {node};\n"
        )

    def _pop(self, v: str) -> str:
        node = self.program.local("node")
        return (
            f"{self.name} {node} = {v};\n{v} = {node}->next;\n"
            f"{self.item.drop(f'{node}->item')}{self.allocator.release(node)}"
        )

    def _make(self, v: str) -> str:
        return f"{v} = NULL;\n{self.program.repeat(self._push(v))}"

    def _use(self, v: str) -> str:
        at = self.program.local("at")
        back = f"REQUIRE(!{at}->next || {at}->next->previous == {at});\n" * self.links_back
        return (
            f"for ({self.name} {at} = {v}; {at}; {at} = {at}->next) {{\n"
            f"{back}{self.item.use(f'{at}->item')}}}\n"
        )

    def _change(self, v: str) -> str:
        return f"if ({v}->next && ROLL() < 128) {{\n{self._pop(v)}}} else {{\n{self._push(v)}}}\n"

    def _drop(self, v: str) -> str:
        rest = self.program.local("rest")
        return f"{self.name} {rest} = {v};\nwhile ({rest}) {{\n{self._pop(rest)}}}\n"


class Tree(Composite):
    """A binary tree, grown, walked and freed by recursion."""

    inline_chance = 0.0

    def _declare(self) -> None:
        self.declare([f"{self.record} *child[2]", f"{self.item.name} item"])

    def parts(self, value: str) -> list[tuple[Kind, str]]:
        return [(self.item, f"{value}->item")]

    def _insert(self) -> str:
        def body() -> str:
            return (
                "if (v) {\nunsigned side = ROLL() % 2;\n"
                f"v->child[side] = {self._insert()}(v->child[side]);\nreturn v;\n}}\n"
                f"{self.allocator.allocate('v', self.record)}"
                f"v->child[0] = v->child[1] = NULL;\n{self.item.make('v->item')}return v;\n"
            )

        return self.outline("insert", self.name, "v", body)

    def _make(self, v: str) -> str:
        return f"{v} = NULL;\n{self.program.repeat(self._change(v))}"

    def _use(self, v: str) -> str:
        left, right = self.use(f"{v}->child[0]"), self.use(f"{v}->child[1]")
        return f"if ({v}) {{\n{left}{self.item.use(f'{v}->item')}{right}}}\n"

    def _change(self, v: str) -> str:
        return f"{v} = {self._insert()}({v});\n"

    def _drop(self, v: str) -> str:
        children = self.drop(f"{v}->child[0]") + self.drop(f"{v}->child[1]")
        own = self.item.drop(f"{v}->item") + self.allocator.release(v)
        return f"if ({v}) {{\n{children}{own}}}\n"


class Array(Composite):
    """A growing array, never empty, whose elements move as bytes."""

    is_pointer = False

    def _declare(self) -> None:
        self.slot = f"{self.name}_slot"
        self.keyed = self.program.chance(0.5)
        key = "unsigned key; " * self.keyed
        self.program.types.append(
            f"typedef struct {{ {key}{self.item.name} item; }} {self.slot};\n"
        )
        self.has_end = self.program.chance(0.4)
        self.declare([f"{self.slot} *at", f"{self.slot} *end" if self.has_end else "size_t size"])

    def parts(self, value: str) -> list[tuple[Kind, str]]:
        return [(self.item, f"{value}.at[0].item")]

    def _size(self, v: str) -> str:
        return f"(size_t)({v}.end - {v}.at)" if self.has_end else f"{v}.size"

    def _set_size(self, v: str, size: str) -> str:
        return f"{v}.end = {v}.at + {size};\n" if self.has_end else f"{v}.size = {size};\n"

    def _fill(self, slot: str, index: str) -> str:
        # Keys are distinct, because qsort may order equal ones either way.
        key = f"{slot}.key = ROLL() << 20 | {index};\n" * self.keyed
        return key + self.item.make(f"{slot}.item")

    def _each(self, v: str, index: str, body: str) -> str:
        return f"for (size_t {index} = 0; {index} < {self._size(v)}; {index}++) {{\n{body}}}\n"

    def _make(self, v: str) -> str:
        size, i = self.program.local("size"), self.program.local("i")
        return (
            f"size_t {size} = {self.program.count()};\n"
            f"{self.allocator.allocate(f'{v}.at', self.slot, size)}{self._set_size(v, size)}"
            f"{self._each(v, i, self._fill(f'{v}.at[{i}]', i))}"
        )

    def _use(self, v: str) -> str:
        i = self.program.local("i")
        return self._each(v, i, self.item.use(f"{v}.at[{i}].item"))

    def _change(self, v: str) -> str:
        size = self.program.local("size")
        text = (
            f"size_t {size} = {self._size(v)};\n"
            f"{self.allocator.resize(f'{v}.at', self.slot, size, f'{size} + 1')}"
            f"{self._set_size(v, f'{size} + 1')}"
        )
        if self.program.chance(0.5):
            text += f"memmove({v}.at + 1, {v}.at, {size} * sizeof *{v}.at);\n"
            text += self._fill(f"{v}.at[0]", size)
        else:
            text += self._fill(f"{v}.at[{size}]", size)
        if self.keyed and self.program.chance(0.6):
            compare = self.program.function(
                self.program.symbol("compare"),
                "int",
                "const void *a, const void *b",
                f"const {self.slot} *x = ({self.slot} *)a, *y = ({self.slot} *)b;\n"
                "return (int)x->key - (int)y->key;\n",
            )
            text += f"qsort({v}.at, {size} + 1, sizeof *{v}.at, {compare});\n"
        return text

    def _drop(self, v: str) -> str:
        i = self.program.local("i")
        items = self._each(v, i, self.item.drop(f"{v}.at[{i}].item"))
        return items + self.allocator.release(f"{v}.at")


class Hooked(Composite):
    """A record that carries the destructor of its item as a function pointer."""

    def _declare(self) -> None:
        self.declare([f"void (*drop)({self.item.name})", f"{self.item.name} item"])

    def parts(self, value: str) -> list[tuple[Kind, str]]:
        return [(self.item, f"{value}->item")]

    def _make(self, v: str) -> str:
        return (
            f"{self.allocator.allocate(v, self.record)}{v}->drop = {self.item.destructor()};\n"
            f"{self.item.make(f'{v}->item')}"
        )

    def _use(self, v: str) -> str:
        return self.item.use(f"{v}->item")

    def _change(self, v: str) -> str:
        return f"{v}->drop({v}->item);\n{self.item.make(f'{v}->item')}"

    def _drop(self, v: str) -> str:
        return f"{v}->drop({v}->item);\n{self.allocator.release(v)}"


class Virtual(Composite):
    """A C++ interface with two implementations, one sometimes over-aligned."""

    def _declare(self) -> None:
        self.program.types.append(
            f"struct {self.record} {{\nvirtual ~{self.record}() {{}}\n"
            f"virtual void use() = 0;\nvirtual void change() = 0;\n}};\n"
            f"typedef {self.record} *{self.name};\n"
        )
        self.classes: list[str] = []

    def _derive(self, kind: Kind) -> str:
        name = self.program.symbol("derived")
        methods = {"make": kind.make, "drop": kind.drop, "use": kind.use}
        calls = {
            verb: self.program.function(f"{name}_{verb}", "void", f"{kind.name} &v", body("v"))
            for verb, body in methods.items()
        }
        # The class precedes all prototypes, so the functions that it calls are external.
        self.program.types.extend(f"void {call}({kind.name} &);\n" for call in calls.values())
        self.program.export(calls.values())
        self.program.types.append(
            f"struct {self.program.pick('', '', 'alignas(64) ')}{name} : {self.record} {{\n"
            f"{kind.name} item;\n{name}() {{ {calls['make']}(item); }}\n"
            f"~{name}() override {{ {calls['drop']}(item); }}\n"
            f"void use() override {{ {calls['use']}(item); }}\n"
            f"void change() override {{ {calls['drop']}(item); {calls['make']}(item); }}\n}};\n"
        )
        return name

    def _make(self, v: str) -> str:
        if not self.classes:
            self.classes = [self._derive(self.item), self._derive(self.other)]
        first, second = self.classes
        return f"if ({self.program.condition()}) {v} = new {first};\nelse {v} = new {second};\n"

    def _use(self, v: str) -> str:
        return f"{v}->use();\n"

    def _change(self, v: str) -> str:
        return f"{v}->change();\n"

    def _drop(self, v: str) -> str:
        return f"delete {v};\n"
