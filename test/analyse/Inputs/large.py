"""Prints functions that are too large to analyse exactly. In each, the last of many parts leaks."""

from collections.abc import Iterable

MANY = 600


def function(head: str, body: Iterable[str]) -> None:
    print(f"define {head}", *body, "ret void", "}", sep="\n")


def field(name: str, base: str, index: int) -> str:
    return f"%{name}{index} = getelementptr ptr, ptr %{base}, i64 {index}"


def many_fields() -> None:
    """In the caller's own graph, in a callee's loads, and in a callee's copies."""
    last = MANY - 1
    start = [f"%{name} = alloca [{MANY} x ptr]" for name in ("from", "to")]
    start += ["%other = alloca i8", "%p = call ptr @malloc(i64 8)"]
    for i in range(MANY):
        start += [field("at", "from", i), f"store ptr %{'p' if i == last else 'other'}, ptr %at{i}"]
    function(
        "void @many_stores() { ; want: heap", [*start, f"call void @keep_content(ptr %at{last})"]
    )

    loads, copies = [], []
    for i in range(MANY):
        loads += [field("a", "from", i), f"%v{i} = load ptr, ptr %a{i}"]
        loads += [f"call void @{'keep' if i == last else 'look'}(ptr %v{i})"]
        copies += [field("a", "from", i), field("b", "to", last - i)]
        copies += [f"call void @llvm.memcpy.p0.p0.i64(ptr %b{last - i}, ptr %a{i}, i64 8, i1 0)"]
    function("internal void @load_all(ptr %from) {", loads)
    function("internal void @reverse(ptr %to, ptr %from) {", copies)
    start = [*start[:4], *start[-2:]]
    function("void @many_loads() { ; want: heap", [*start, "call void @load_all(ptr %from)"])
    function(
        "void @many_copies() { ; want: heap",
        [*start, "call void @reverse(ptr %to, ptr %from)", "call void @keep_content(ptr %to)"],
    )


def long_cycle() -> None:
    for i in range(100):
        calls = [f"call void @link{(i + 1) % 100}(ptr %p)"]
        function(
            f"internal void @link{i}(ptr %p) {{", calls + ["call void @keep(ptr %p)"] * (i == 50)
        )
    for i in (0, 51):
        body = ["%p = call ptr @malloc(i64 8)", f"call void @link{i}(ptr %p)"]
        function(f"void @long_cycle_from_{i}() {{ ; want: heap", body)


def long_arithmetic() -> None:
    body = ["%p = call ptr @malloc(i64 8)", "%n0 = ptrtoint ptr %p to i64"]
    body += [f"%n{i + 1} = mul i64 %n{i}, 3" for i in range(MANY)]
    function("void @long_arithmetic() { ; want: heap", [*body, f"store i64 %n{MANY}, ptr @number"])


def long_table() -> None:
    print(f"@table = constant [{MANY} x ptr] [{'ptr @look, ' * (MANY - 1)}ptr @keep]")
    body = ["%p = call ptr @malloc(i64 8)", "%at = getelementptr ptr, ptr @table, i64 %i"]
    body += ["%hook = load ptr, ptr %at", "call void %hook(ptr %p)"]
    function("void @long_table(i64 %i) { ; want: heap", body)


many_fields()
long_cycle()
long_arithmetic()
long_table()
