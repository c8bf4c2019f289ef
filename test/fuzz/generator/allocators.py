"""The ways to obtain a block and to give it back."""

from .program import Program


class Allocator:
    """The C library's allocators. All of them pair with free and realloc."""

    def __init__(self, program: Program) -> None:
        self.program = program

    def allocate(self, target: str, element: str, count: str = "1") -> str:
        """Points `target` at `count` elements. `count` must have no side effect."""
        size = f"({count}) * sizeof({element})"
        cast = f"{target} = ({element} *)"
        align = self.program.pick(16, 32, 64, 256)
        aligned = f"REQUIRE((uintptr_t){target} % {align} == 0);\n"
        block = self.program.local("block")
        return self.program.weighted(
            {
                f"{cast}malloc({size});\n": 12,
                f"{cast}malloc({size});\nif (!{target}) abort();\n": 4,
                f"{cast}calloc({count}, sizeof({element}));\n"
                f"REQUIRE(!({count}) || !((char *){target})[{size} - 1]);\n": 4,
                f"{cast}realloc(NULL, {size});\n": 1,
                f"{cast}reallocarray(NULL, {count}, sizeof({element}));\n": 1,
                f"{cast}aligned_alloc({align}, ({size} / {align} + 1) * {align});\n{aligned}": 1,
                f"void *{block};\nif (posix_memalign(&{block}, {align}, {size})) abort();\n"
                f"{cast}{block};\n{aligned}": 1,
            }
        )

    def release(self, block: str) -> str:
        return f"free({block});\n"

    def resize(self, target: str, element: str, kept: str, count: str) -> str:
        """Moves `target` to a block of `count` elements, never 0, keeping `kept` of them."""
        cast = f"{target} = ({element} *)"
        return self.program.weighted(
            {
                f"{cast}realloc({target}, ({count}) * sizeof({element}));\n": 4,
                f"{cast}reallocarray({target}, {count}, sizeof({element}));\n": 1,
                self.resize_by_copy(target, element, kept, count): 2,
            }
        )

    def resize_by_copy(self, target: str, element: str, kept: str, count: str) -> str:
        moved = self.program.local("moved")
        return (
            f"{element} *{moved};\n{self.allocate(moved, element, count)}"
            f"memcpy({moved}, {target}, ({kept}) * sizeof({element}));\n"
            f"{self.release(target)}{target} = {moved};\n"
        )


class Wrapped(Allocator):
    """A program's own allocator: plain wrappers, a hidden header, or hooks."""

    def __init__(self, program: Program) -> None:
        super().__init__(program)
        header = program.pick(0, 0, 16)
        obtain = f"char *block = (char *)malloc(size + {header});\nif (!block) abort();\n"
        self.obtain = program.function(
            program.symbol("obtain"), "void *", "size_t size", f"{obtain}return block + {header};\n"
        )
        self.give_back = program.function(
            program.symbol("give_back"), "void", "void *block", f"free((char *)block - {header});\n"
        )
        if program.chance(0.4):
            hooks = program.symbol("hooks")
            program.types.append(
                f"struct {hooks}_t {{ void *(*obtain)(size_t); void (*give_back)(void *); }};\n"
            )
            initial = program.pick(f"{{{self.obtain}, {self.give_back}}}", "{malloc, free}")
            program.variable(hooks, f"struct {hooks}_t {hooks}", initial)
            self.obtain, self.give_back = f"{hooks}.obtain", f"{hooks}.give_back"

    def allocate(self, target: str, element: str, count: str = "1") -> str:
        return f"{target} = ({element} *){self.obtain}(({count}) * sizeof({element}));\n"

    def release(self, block: str) -> str:
        return f"{self.give_back}({block});\n"

    def resize(self, target: str, element: str, kept: str, count: str) -> str:
        return self.resize_by_copy(target, element, kept, count)


class New(Allocator):
    """The forms of C++'s new. A direct call of the operator may not be replaced."""

    def __init__(self, program: Program, *, single: bool) -> None:
        super().__init__(program)
        self.form = program.weighted(
            {"new": 8 * single, "new[]": 4, "aligned": 2, "builtin": 2, "operator": 1}
        )

    def allocate(self, target: str, element: str, count: str = "1") -> str:
        nothrow = self.program.pick("", "", "(std::nothrow) ")
        size = f"({count}) * sizeof({element})"
        expression = {
            "new": f"new {nothrow}{element}{self.program.pick('', '()')}",
            "new[]": f"new {nothrow}{element}[{count}]",
            "aligned": f"({element} *)__builtin_operator_new({size}, std::align_val_t(64))",
            "builtin": f"({element} *)__builtin_operator_new({size})",
            "operator": f"({element} *)::operator new({size})",
        }[self.form]
        return f"{target} = {expression};\n"

    def release(self, block: str) -> str:
        return {
            "new": f"delete {block};\n",
            "new[]": f"delete[] {block};\n",
            "aligned": f"__builtin_operator_delete({block}, std::align_val_t(64));\n",
            "builtin": f"__builtin_operator_delete({block});\n",
            "operator": f"::operator delete({block});\n",
        }[self.form]

    def resize(self, target: str, element: str, kept: str, count: str) -> str:
        return self.resize_by_copy(target, element, kept, count)


def random_allocator(program: Program, *, single: bool) -> Allocator:
    """`single` promises that every block holds exactly one element."""
    if program.is_cxx and program.chance(0.7):
        return New(program, single=single)
    return Wrapped(program) if program.chance(0.15) else Allocator(program)
