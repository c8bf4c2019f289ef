"""Random functions over owning types: their signatures, statements and calls."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto

from . import routes
from .idioms import random_idiom
from .kinds import Kind
from .program import Language, Program

MAXIMUM_NESTING = 2


class Mode(Enum):
    """What a function does with a parameter."""

    BORROW = auto()  # reads it
    CONSUME = auto()  # takes it over
    EDIT = auto()  # may replace the caller's value, through a pointer
    PRODUCE = auto()  # initialises it, through a pointer
    MAILBOX = auto()  # sometimes leaves a value in the caller's empty `void *`
    CALLBACK = auto()  # may call it to dispose of a value


@dataclass(frozen=True)
class Signature:
    parameters: tuple[tuple[Mode, Kind], ...] = ()
    result: Kind | None = None
    # What it may throw: as an exception in C++, and by longjmp in C.
    thrown: Kind | None = None


@dataclass(frozen=True)
class Place:
    """An lvalue that holds a valid value. Two places may be the same memory."""

    kind: Kind
    text: str
    writable: bool = True

    def with_parts(self) -> list["Place"]:
        parts = self.kind.parts(self.text)
        return [self, *(Place(kind, text, self.writable) for kind, text in parts)]


class Functions:
    """The functions of one program, and the budget that keeps it small."""

    def __init__(self, program: Program, kinds: list[Kind]) -> None:
        self.program = program
        self.kinds = kinds
        self.finished: dict[str, Signature] = {}
        self.unfinished: dict[str, Signature] = {}
        self.functions_left = program.pick(1, 2, 2, 3)
        self.statements_left = program.pick(5, 7, 9, 12)
        self.escapes_left = program.pick(0, 1, 1, 2)

    def random_kind(self) -> Kind:
        return self.program.pick(*self.kinds, self.kinds[-1])

    def random_signature(self, at_hand: list[Kind]) -> Signature:
        program = self.program
        main = program.pick(*at_hand) if at_hand else self.random_kind()
        if program.chance(0.3 if program.is_cxx else 0.1):
            # After a longjmp, the caller's variables that the callee wrote are indeterminate.
            mode = program.pick(Mode.BORROW, Mode.CONSUME)
            return Signature(((mode, main),), thrown=program.pick(main, self.random_kind()))
        # An edit could free what is borrowed, or a place of another kind inside it.
        access = program.pick(Mode.BORROW, Mode.EDIT, Mode.EDIT)
        weights = {access: 6, Mode.CONSUME: 3, Mode.PRODUCE: 1, Mode.MAILBOX: 2, Mode.CALLBACK: 1}
        modes = [program.weighted(weights) for _ in range(program.pick(0, 1, 1, 2, 2, 3))]
        return Signature(
            tuple(
                (mode, main if mode is Mode.EDIT or program.chance(0.7) else self.random_kind())
                for mode in modes
            ),
            program.pick(None, None, main, self.random_kind()),
        )

    def parameter_list(self, signature: Signature) -> str:
        declared = ["int depth"]
        for index, (mode, kind) in enumerate(signature.parameters):
            declared.append(
                {
                    Mode.EDIT: f"{kind.name} *arg{index}",
                    Mode.PRODUCE: f"{kind.name} *arg{index}",
                    Mode.MAILBOX: f"void **arg{index}",
                    Mode.CALLBACK: f"void (*arg{index})({kind.name})",
                }.get(mode, f"{kind.name} arg{index}")
            )
        if signature.thrown and not self.program.is_cxx:
            declared.append("struct fuzz_catcher *catcher")
        return ", ".join(declared)

    def define(self, signature: Signature) -> str:
        self.functions_left -= 1
        name = self.program.symbol("work")
        self.unfinished[name] = signature
        body = Body(self, signature).text()
        self.finished[name] = self.unfinished.pop(name)
        result = signature.result.name if signature.result else "void"
        return self.program.function(name, result, self.parameter_list(signature), body)


class Body:
    """Writes one function, tracking what each open block owns."""

    def __init__(self, functions: Functions, signature: Signature) -> None:
        self.functions = functions
        self.program = functions.program
        self.signature = signature
        self.lent = [
            *(Place(kind, name, writable=False) for name, kind in self._given(Mode.BORROW)),
            *(Place(kind, f"(*{name})") for name, kind in self._given(Mode.EDIT)),
        ]
        self.blocks = [[Place(kind, name) for name, kind in self._given(Mode.CONSUME)]]
        self.out: list[str] = []

    def text(self) -> str:
        is_entry = len(self.functions.unfinished) == 1
        if is_entry or self.program.chance(0.5):
            self._declare(self.functions.random_kind())
        self._statements(self.program.pick(0, 1, 2))
        if is_entry:
            self._call()
        if self.signature.thrown:
            self._throw()
        for name, kind in self._given(Mode.MAILBOX):
            self._post(name, kind)
        self._statements(self.program.pick(1, 2))
        self._return()
        return "".join(self.out)

    def _given(self, wanted: Mode) -> list[tuple[str, Kind]]:
        numbered = enumerate(self.signature.parameters)
        return [(f"arg{index}", kind) for index, (mode, kind) in numbered if mode is wanted]

    # Ownership

    def _owned(self) -> list[Place]:
        return [place for block in self.blocks for place in block]

    def _variable(self, kind: Kind) -> Place:
        place = Place(kind, self.program.local("v"))
        self.out.append(f"{kind.name} {place.text};\n")
        return place

    def _declare(self, kind: Kind) -> Place:
        place = self._variable(kind)
        self.out.append(kind.make(place.text))
        self.blocks[-1].append(place)
        return place

    def _find(self, kind: Kind | None = None, *, writable: bool = True) -> Place:
        """Some place of that kind, made now if there is none."""
        places = [
            place
            for whole in self.lent + self._owned()
            for place in whole.with_parts()
            if kind in (None, place.kind) and (place.writable or not writable)
        ]
        if places:
            return self.program.pick(*places)
        return self._declare(kind or self.functions.random_kind())

    def _take(self, kind: Kind | None = None) -> Place:
        """A value that the caller must pass on. Places that outlive this block stay valid."""
        source = self._find(kind)
        if source in self.blocks[-1] and self.program.chance(0.8):
            self.blocks[-1].remove(source)
            return source
        taken = self._variable(source.kind)
        refill = source.kind.duplicate(source.text) or source.kind.make(source.text)
        self.out.append(f"{taken.text} = {source.text};\n{refill}")
        return taken

    def _finish(self, places: list[Place]) -> str:
        shuffled = self.program.random.sample(places, len(places))
        return "".join(place.kind.finish(place.text) for place in shuffled)

    def _nested(self, fill: Callable[[], object]) -> str:
        """The text of a block that `fill` writes."""
        outer, self.out = self.out, []
        self.blocks.append([])
        fill()
        text = "".join(self.out) + self._finish(self.blocks.pop())
        self.out = outer
        return text

    def _when(self, condition: str, fill: Callable[[], object]) -> None:
        text = self._nested(fill)
        self.out.append(f"if ({condition}) {{\n{text}}}\n")

    def _leave_when(self, condition: str, leave: Callable[[], None]) -> None:
        """`leave` ends the function, so it owns every block's values and spoils none."""
        blocks, self.blocks = self.blocks, [self._owned()]
        outer, self.out = self.out, []
        leave()
        outer.append(f"if ({condition}) {{\n{''.join(self.out)}}}\n")
        self.blocks, self.out = blocks, outer

    # Statements

    def _statements(self, count: int) -> None:
        for _ in range(count):
            if self.functions.statements_left <= 0:
                return
            self.functions.statements_left -= 1
            nests = len(self.blocks) <= MAXIMUM_NESTING
            weights: dict[Callable[[], object], int] = {
                lambda: self._declare(self.functions.random_kind()): 3,
                self._use: 1,
                self._change: 5,
                self._swap: 3,
                self._choose: 1,
                self._dispose: 3,
                self._round_trip: 1,
                self._escape: 5 * (self.functions.escapes_left > 0),
                self._idiom: 25 if self.program.language is Language.STL else 3,
                self._call: 7,
                self._loop: 4 * nests,
                self._branch: 2 * nests,
                lambda: self._leave_when(self.program.rarely(), self._return): 1,
            }
            self.program.weighted(weights)()

    def _use(self) -> None:
        place = self._find(writable=False)
        self.out.append(place.kind.use(place.text))

    def _change(self) -> None:
        place = self._find()
        self.out.append(place.kind.change(place.text))

    def _two_alike(self) -> tuple[Kind, str, str]:
        first = self._find()
        second = self._find(first.kind)
        if second == first:
            second = self._declare(first.kind)
        return first.kind, first.text, second.text

    def _swap(self) -> None:
        kind, first, second = self._two_alike()
        body = self.program.pick(
            f"{kind.name} held = *a;\n*a = *b;\n*b = held;\n",
            "char held[sizeof *a];\nmemcpy(held, a, sizeof held);\n"
            "memmove(a, b, sizeof held);\nmemcpy(b, held, sizeof held);\n",
        )
        swap = self.program.symbol("swap")
        self.program.function(swap, "void", f"{kind.name} *a, {kind.name} *b", body)
        guard = self.program.pick("", f"if ({self.program.rarely()}) ")
        self.out.append(f"{guard}{swap}(&{first}, &{second});\n")

    def _choose(self) -> None:
        kind, first, second = self._two_alike()
        self.out.append(
            f"{{\n{kind.name} *chosen = {self.program.condition()} ? &{first} : &{second};\n"
            f"{kind.finish('(*chosen)')}{kind.make('(*chosen)')}}}\n"
        )

    def _disposer(self, kind: Kind) -> str:
        """An expression for a function that takes over a value, and rarely keeps it."""
        if self.functions.escapes_left <= 0:
            return kind.destructor()
        self.functions.escapes_left -= 1
        keeper = self.program.symbol("keeper")
        self.program.function(keeper, "void", f"{kind.name} v", routes.escape(kind, "v"))
        chosen = self.program.local("disposer")
        self.out.append(
            f"void (*{chosen})({kind.name}) = "
            f"{self.program.rarely()} ? {keeper} : {kind.destructor()};\n"
        )
        return chosen

    def _dispose(self) -> None:
        callbacks = self._given(Mode.CALLBACK)
        name, kind = self.program.pick(*callbacks) if callbacks else ("", None)
        value = self._take(kind)
        disposer = name or self._disposer(value.kind)
        self.out.append(f"{value.kind.use(value.text)}{disposer}({value.text});\n")

    def _round_trip(self) -> None:
        place = self._find()
        self.out.append(routes.round_trip(place.kind, place.text))

    def _escape(self) -> None:
        def give_away() -> None:
            value = self._take()
            self.out.append(routes.escape(value.kind, value.text))

        self.functions.escapes_left -= 1
        self._when(self.program.rarely(), give_away)

    def _post(self, mailbox: str, kind: Kind) -> None:
        def give_away() -> None:
            boxing, pointer = routes.as_pointer(kind, self._take(kind).text)
            self.out.append(f"{boxing}*{mailbox} = {pointer};\n")

        self._when(f"!*{mailbox} && {self.program.rarely()}", give_away)

    def _idiom(self) -> None:
        self.out.append(random_idiom(self.functions.random_kind()))

    def _loop(self) -> None:
        def fill() -> None:
            self._declare(self.functions.random_kind())
            self._statements(self.program.pick(1, 2))

        text = self._nested(fill)
        self.out.append(self.program.repeat(text))

    def _branch(self) -> None:
        self._when(self.program.condition(), lambda: self._statements(2))

    def _return(self) -> None:
        for name, kind in self._given(Mode.PRODUCE):
            value = self._take(kind)
            self.out.append(f"*{name} = {value.text};\n")
        result = self._take(self.signature.result).text if self.signature.result else ""
        borrowed = "".join(place.kind.use(place.text) for place in self.lent[:1])
        self.out.append(f"{self._finish(self._owned())}{borrowed}return {result};\n")

    def _raise(self, payload: str) -> str:
        if self.program.is_cxx:
            return f"throw fuzz_thrown{{{payload}}};\n"
        return f"catcher->payload = {payload};\nlongjmp(catcher->target, 1);\n"

    def _throw(self) -> None:
        def leave() -> None:
            boxing, payload = "", "NULL"
            if self.program.chance(0.5):
                value = self._take(self.signature.thrown)
                boxing, payload = routes.as_pointer(value.kind, value.text)
            self.out.append(boxing + self._finish(self._owned()) + self._raise(payload))

        self._leave_when(self.program.rarely(), leave)

    # Calls

    def _call(self) -> None:
        functions, program = self.functions, self.program
        if functions.functions_left > 0 and (not functions.finished or program.chance(0.7)):
            signature = functions.random_signature([place.kind for place in self._owned()])
            self._invoke(self._callee(functions.define(signature), signature), signature, "depth")
        elif functions.finished and program.chance(0.6):
            name, signature = program.pick(*functions.finished.items())
            self._invoke(name, signature, "depth")
        else:
            # Every cycle of calls has an edge like this one, so recursion ends.
            name, signature = program.pick(*functions.unfinished.items())
            self._when("depth > 0", lambda: self._invoke(name, signature, "depth - 1"))

    def _callee(self, name: str, signature: Signature) -> str:
        """The function itself, or a pointer that leads to it or to another like it."""
        functions, program = self.functions, self.program
        if program.chance(0.7):
            return name
        twin = functions.define(signature) if functions.functions_left > 0 else name
        result = signature.result.name if signature.result else "void"
        parameters = functions.parameter_list(signature)
        table = program.symbol("table")
        qualifier = program.pick("const ", "const ", "", "volatile ")
        program.variable(
            table, f"{result} (*{qualifier}{table}[2])({parameters})", f"{{{name}, {twin}}}"
        )
        if not qualifier and program.chance(0.5):
            self.out.append(f"if ({program.rarely()}) {table}[0] = {twin};\n")
        return f"{table}[ROLL() % 2]"

    def _invoke(self, callee: str, signature: Signature, depth: str) -> None:
        # Values move out first, so that no other argument names one that has gone.
        parameters = signature.parameters
        moved = [self._take(kind).text for mode, kind in parameters if mode is Mode.CONSUME]
        arguments, received, afterwards = [depth], [], ""
        for mode, kind in parameters:
            if mode is Mode.CONSUME:
                arguments.append(moved.pop(0))
            elif mode is Mode.BORROW:
                arguments.append(self._find(kind, writable=False).text)
            elif mode is Mode.EDIT:
                arguments.append(f"&{self._find(kind).text}")
            elif mode is Mode.CALLBACK:
                arguments.append(self._disposer(kind))
            elif mode is Mode.PRODUCE:
                received.append(self._variable(kind))
                arguments.append(f"&{received[-1].text}")
            elif own := [name for name, held in self._given(Mode.MAILBOX) if held is kind]:
                arguments.append(own[0])
            else:
                mail = self.program.local("mail")
                self.out.append(f"void *{mail} = NULL;\n")
                arguments.append(f"&{mail}")
                afterwards += f"if ({mail}) {{\n{routes.finish_pointer(kind, mail)}}}\n"
        call = f"{callee}({', '.join(arguments)}"
        if signature.thrown:
            self._catch(call, signature.thrown)
            return
        if signature.result:
            received.append(self._variable(signature.result))
            call = f"{received[-1].text} = {call}"
        scribble = "scribble();\n" if self.program.chance(0.7) else ""
        self.out.append(f"{call});\n{scribble}{afterwards}")
        self.blocks[-1] += received

    def _catch(self, unclosed_call: str, thrown: Kind) -> None:
        caught = self.program.local("caught")
        payload = f"{caught}.payload"
        if self.signature.thrown is thrown and self.program.chance(0.7):
            onwards = "throw;\n" if self.program.is_cxx else self._raise(payload)
            handler = self._finish(self._owned()) + onwards
        else:
            handler = (
                f"scribble();\nif ({payload}) {{\n{routes.finish_pointer(thrown, payload)}}}\n"
            )
        if not self.program.is_cxx:
            self.out.append(
                f"struct fuzz_catcher {caught};\nif (!setjmp({caught}.target)) {{\n"
                f"{unclosed_call}, &{caught});\n}} else {{\n{handler}}}\n"
            )
            return
        guard = self.program.pick("", self._guard(thrown))
        self.out.append(
            f"try {{\n{guard}{unclosed_call});\n}} catch (fuzz_thrown &{caught}) {{\n{handler}}}\n"
        )

    def _guard(self, kind: Kind) -> str:
        """A value that a destructor frees, whether or not its block is left by a throw."""
        return (
            f"struct guard {{\n{kind.name} item;\n~guard() {{\n{kind.finish('item')}}}\n}} held;\n"
            f"{kind.make('held.item')}"
        )
