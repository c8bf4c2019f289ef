"""Statements that allocate and free by themselves, touching no variable around them."""

from collections.abc import Callable

from .allocators import Allocator, random_allocator
from .kinds import Kind
from .program import Language


def _several_alive(kind: Kind) -> str:
    return (
        f"{kind.name} all[4];\nunsigned n = {kind.program.count()};\n"
        f"for (unsigned i = 0; i < n; i++) {{\n{kind.make('all[i]')}}}\n"
        f"while (n--) {{\n{kind.finish('all[n]')}}}\n"
    )


def _previous_alive(kind: Kind) -> str:
    step = f"{kind.name} next;\n{kind.make('next')}{kind.finish('last')}last = next;\n"
    turns = kind.program.pick(2, 5, 40)
    return (
        f"{kind.name} last;\n{kind.make('last')}"
        f"for (unsigned n = 1 + ROLL() % {turns}; n; n--) {{\n{step}}}\n{kind.finish('last')}"
    )


def _loop_by_longjmp(kind: Kind) -> str:
    return (
        f"jmp_buf again;\nvolatile int made = 0;\nchar *volatile all[3];\nsetjmp(again);\n"
        f"all[made] = (char *)malloc({kind.program.pick(1, 40)});\n*all[made] = made;\n"
        "made = made + 1;\nif (made < 3) longjmp(again, 1);\n"
        "for (int i = 0; i < 3; i++) {\nNOTE(*all[i]);\nfree(all[i]);\n}\n"
    )


def _stack_or_heap(kind: Kind) -> str:
    allocator = random_allocator(kind.program, single=False)
    return (
        "char small[64], *data = small;\nsize_t n = 1 + ROLL();\n"
        f"if (n > sizeof small) {{\n{allocator.allocate('data', 'char', 'n')}}}\n"
        "memset(data, n % 100, n);\nscribble();\nNOTE(data[n / 2]);\n"
        f"if (data != small) {allocator.release('data')}"
    )


def _empty_blocks(kind: Kind) -> str:
    allocator = Allocator(kind.program)
    size = kind.program.pick("0", "ROLL() % 2")
    return (
        f"size_t n = {size};\nchar *a, *b;\n"
        f"{allocator.allocate('a', 'char', 'n')}{allocator.allocate('b', 'char', 'n')}"
        "REQUIRE(!a || a != b);\nfree(a);\nfree(b);\n"
    )


def _impossible_size(kind: Kind) -> str:
    call = kind.program.pick("malloc(n)", "calloc(n, 2)", "reallocarray(NULL, 2, n)")
    # The accesses are volatile because a compiler may assume that an unused block exists.
    return (
        "size_t n = ROLL() < 64 ? fuzz_impossible_size : 8;\n"
        f"volatile char *data = (char *){call};\n"
        "if (data) {\ndata[1] = 5;\nNOTE(data[1]);\n}\nfree((void *)data);\n"
    )


def _sequence(kind: Kind) -> str:
    program = kind.program
    add = program.pick("push_back(item)", "insert(all.begin(), item)")
    fill = f"{kind.name} item;\n{kind.make('item')}all.{add};\n"
    return (
        f"std::{program.pick('vector', 'vector', 'list')}<{kind.name}> all;\n{program.repeat(fill)}"
        f"for (auto &item : all) {{\n{kind.finish('item')}}}\n"
    )


def _map(kind: Kind) -> str:
    fill = (
        "unsigned key = ROLL() % 4;\n"
        f"if (!all.count(key)) {{\nauto &item = all[key];\n{kind.make('item')}}}\n"
    )
    return (
        f"std::map<unsigned, {kind.name}> all;\n{kind.program.repeat(fill)}"
        f"for (auto &entry : all) {{\n{kind.finish('entry.second')}}}\n"
    )


def _string(kind: Kind) -> str:
    grow = kind.program.pick('text += "some more text";\n', 'text = "<" + text + ">";\n')
    return (
        f"std::string text(ROLL() % 40, 'x');\n{kind.program.repeat(grow)}"
        "NOTE(text.size() + text.back());\n"
    )


def _smart_pointer(kind: Kind) -> str:
    program = kind.program
    flavour, hand_over = program.pick(("unique", "std::move(first)"), ("shared", "first"))
    keep = ""
    if program.chance(0.3):
        kept = program.symbol("kept")
        program.variable(kept, f"std::{flavour}_ptr<{kind.name}> {kept}")
        program.collectors.append(
            f"if ({kept}) {{\n{kind.finish(f'(*{kept})')}{kept}.reset();\n}}\n"
        )
        keep = f"if (!{kept} && {program.rarely()}) {kept} = std::move(second);\nelse "
    return (
        f"auto first = std::make_{flavour}<{kind.name}>();\n{kind.make('(*first)')}"
        f"auto second = {hand_over};\n{keep}{{\n{kind.finish('(*second)')}}}\n"
    )


def _closure(kind: Kind) -> str:
    return (
        f"{kind.name} item;\n{kind.make('item')}long ballast[{kind.program.pick(1, 4)}] = {{3}};\n"
        f"std::function<void()> later = [=] {{\nNOTE(ballast[0]);\n{kind.finish('item')}}};\n"
        "scribble();\nlater();\n"
    )


def random_idiom(kind: Kind) -> str:
    program = kind.program
    weights: dict[Callable[[Kind], str], int] = {
        _several_alive: 5,
        _previous_alive: 5,
        _stack_or_heap: 2,
        _empty_blocks: 1,
        _impossible_size: 1,
        _loop_by_longjmp: int(not program.is_cxx),
    }
    if program.language is Language.STL:
        weights |= {_sequence: 20, _map: 10, _string: 15, _smart_pointer: 20, _closure: 15}
    return f"{{\n{program.weighted(weights)(kind)}}}\n"
