"""The disguises in which a pointer can leave a function, and come back."""

from dataclasses import dataclass

from .kinds import Kind
from .program import Program


@dataclass(frozen=True)
class Route:
    """Hides `void *p` in `slot`, then recovers it. `slot` is `length` of `element`."""

    element: str
    length: int
    hide: str
    recover: str


def _by_digit(element: str, length: int, bits: int, encoded: str, decoded: str) -> Route:
    loop = f"for (int i = 0; i < {length}; i++)"
    digit = f"((uintptr_t)p >> i * {bits} & {2**bits - 1})"
    return Route(
        element,
        length,
        f"{loop} {encoded.format(digit)};\n",
        f"uintptr_t bits = 0;\n{loop} bits |= (uintptr_t)({decoded}) << i * {bits};\n"
        "p = (void *)bits;\n",
    )


PLAIN = Route("void *", 1, "slot[0] = p;\n", "p = slot[0];\n")
DISGUISES = (
    Route("uintptr_t", 1, "slot[0] = (uintptr_t)p;\n", "p = (void *)slot[0];\n"),
    Route(
        "uintptr_t",
        1,
        "slot[0] = (uintptr_t)p ^ 0x5a5a5a5a5a5aU;\n",
        "p = (void *)(slot[0] ^ 0x5a5a5a5a5a5aU);\n",
    ),
    Route(
        "uintptr_t",
        1,
        "slot[0] = (uintptr_t)p - (uintptr_t)&fuzz_sum;\n",
        "p = (void *)((uintptr_t)&fuzz_sum + slot[0]);\n",
    ),
    Route("double", 1, "slot[0] = (double)(uintptr_t)p;\n", "p = (void *)(uintptr_t)slot[0];\n"),
    Route("double", 1, "memcpy(slot, &p, sizeof p);\n", "memcpy(&p, slot, sizeof p);\n"),
    Route("char", 11, "memcpy(slot + 3, &p, sizeof p);\n", "memcpy(&p, slot + 3, sizeof p);\n"),
    Route(
        "char",
        8,
        "for (int i = 0; i < 8; i++) slot[7 - i] = ((char *)&p)[i];\n",
        "for (int i = 0; i < 8; i++) ((char *)&p)[i] = slot[7 - i];\n",
    ),
    Route("char", 24, 'snprintf(slot, 24, "%p", p);\n', 'sscanf(slot, "%p", &p);\n'),
    Route(
        "char",
        24,
        'snprintf(slot, 24, "%zu", (size_t)p);\n',
        "p = (void *)strtoull(slot, NULL, 10);\n",
    ),
    Route(
        "void *",
        1,
        "(void)__atomic_exchange_n(slot, p, __ATOMIC_SEQ_CST);\n",
        "p = __atomic_load_n(slot, __ATOMIC_SEQ_CST);\n",
    ),
    _by_digit("unsigned", 2, 32, "slot[i] = {}", "slot[i]"),
    _by_digit("char", 12, 4, 'slot[i] = "abcdefghijklmnop"[{}]', "slot[i] - 'a'"),
)


def as_pointer(kind: Kind, value: str) -> tuple[str, str]:
    """Statements that move `value` behind a `void *`, and that pointer."""
    if kind.is_pointer:
        return "", f"(void *){value}"
    box = kind.program.local("box")
    return (
        f"{kind.name} *{box} = ({kind.name} *)malloc(sizeof *{box});\n*{box} = {value};\n",
        f"(void *){box}",
    )


def from_pointer(kind: Kind, pointer: str, value: str) -> str:
    """Undoes `as_pointer`."""
    if kind.is_pointer:
        return f"{value} = ({kind.name}){pointer};\n"
    return f"{value} = *({kind.name} *){pointer};\nfree({pointer});\n"


def finish_pointer(kind: Kind, pointer: str) -> str:
    found = kind.program.local("found")
    return f"{kind.name} {found};\n{from_pointer(kind, pointer, found)}{kind.finish(found)}"


def _random_route(program: Program) -> Route:
    return PLAIN if program.chance(0.25) else program.pick(*DISGUISES)


def escape(kind: Kind, value: str) -> str:
    """Gives `value` to a global, where it stays until the program's collector runs."""
    program = kind.program
    route = _random_route(program)
    name = program.symbol("kept")
    storage = program.pick("", "", "__thread ")
    program.variable(name, f"{storage}{route.element} {name}[{route.length}]")
    full = program.variable(f"{name}_full", f"int {name}_full")
    slot = f"{route.element} *slot = {name};\n"
    collect = program.function(
        f"{name}_collect",
        "void",
        "",
        f"if (!{full}) return;\n{full} = 0;\n{slot}void *p;\n{route.recover}"
        f"{finish_pointer(kind, 'p')}",
    )
    program.collectors.append(f"{collect}();\n")
    boxing, pointer = as_pointer(kind, value)
    keep = f"{collect}();\n{full} = 1;\n{slot}{route.hide}"
    style = program.pick("here", "here", "callee", "other unit", "varargs")
    if style == "here":
        return f"{boxing}{{\nvoid *p = {pointer};\n{keep}}}\n"
    if style == "varargs":
        fetch = (
            "va_list rest;\nva_start(rest, n);\nvoid *p = va_arg(rest, void *);\nva_end(rest);\n"
        )
        program.function(f"{name}_keep", "void", "int n, ...", fetch + keep)
        return f"{boxing}{name}_keep(1, {pointer});\n"
    program.function(f"{name}_keep", "void", "void *p", keep, far=style == "other unit")
    return f"{boxing}{name}_keep({pointer});\n"


def round_trip(kind: Kind, value: str) -> str:
    """Passes `value` through a disguise, so that its free is hard to match with it."""
    program = kind.program
    route = _random_route(program)
    slot = f"{route.element} *slot"
    recover = program.function(
        program.symbol("recover"), "void *", slot, f"void *p;\n{route.recover}return p;\n"
    )
    boxing, pointer = as_pointer(kind, value)
    return (
        f"{boxing}{{\n{route.element} slot[{route.length}];\nvoid *p = {pointer};\n{route.hide}"
        f"p = {recover}(slot);\n{from_pointer(kind, 'p', value)}}}\n"
    )
