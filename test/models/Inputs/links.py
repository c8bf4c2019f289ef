"""Runs libstdc++'s list and tree routines, and checks that their models allow all that they do."""

import ctypes
import random
import subprocess
import sys
from collections import defaultdict

LIST = "_ZNSt8__detail15_List_node_base"
NODE = "St18_Rb_tree_node_base"
INSERT = f"_ZSt29_Rb_tree_insert_and_rebalancebP{NODE}S0_RS_"
NEXT, PARENT, LEFT, RIGHT = 0, 8, 16, 24

library = ctypes.CDLL("libstdc++.so.6")
shown = subprocess.check_output([sys.argv[1], "--built-in"], text=True).splitlines()
models = {line.partition("/")[0]: line.split("; ") for line in shown}
memory = (ctypes.c_uint64 * 160)()
base = ctypes.addressof(memory)
nodes = [base + offset for offset in range(0, ctypes.sizeof(memory), 32)]


def word(address: int) -> ctypes.c_uint64:
    return ctypes.c_uint64.from_address(address)


def predict(effects: list[str], arguments: tuple[int, ...]) -> tuple[set[int], dict[int, set[int]]]:
    """What the result, and each word of memory, may hold after the call."""
    cells = {base + 8 * index: {value} for index, value in enumerate(memory)}
    variables = defaultdict(set, {f"%{index}": {value} for index, value in enumerate(arguments)})

    def values(pointer: str) -> set[int]:
        variable, _, offset = pointer.partition("+")
        return {value + int(offset or 0) for value in variables[variable] if value in nodes}

    known = -1
    while known < (known := sum(map(len, [*cells.values(), *variables.values()]))):
        for kind, to, source in (e.split() for e in effects if not e.strip().startswith("head")):
            if kind == "store":
                for address in values(to):
                    cells[address] |= values(source)
            elif kind == "load":
                variables[to].update(*(cells[address] for address in values(source)))
            else:
                variables[to] |= values(source)
    return variables[f"%{len(arguments)}"], cells


def call(name: str, *arguments: int) -> int:
    heading, *effects = models[name]
    results, cells = predict(effects, arguments)
    library_function = library[name]
    library_function.restype = ctypes.c_uint64
    result: int = library_function(*map(ctypes.c_uint64, arguments))
    assert "sets_result" not in heading or result in results, name
    for address, allowed in cells.items():
        assert word(address).value not in nodes or word(address).value in allowed, name
    return result


def members(head: int) -> list[int]:
    found = [word(head + NEXT).value]
    while found[-1] != head:
        found.append(word(found[-1] + NEXT).value)
    return found


def exercise_lists() -> None:
    heads, spare = nodes[:2], nodes[2:8]
    for head in heads:
        word(head).value = word(head + 8).value = head
    for _ in range(100):
        one, other = random.sample(heads, 2)
        if spare:
            call(LIST + "7_M_hookEPS0_", spare.pop(), random.choice(members(one)))
        if len(row := members(one)) > 1:
            first, end = sorted(random.sample(range(len(row)), 2))
            place = random.choice(members(other))
            call(LIST + "11_M_transferEPS0_S1_", place, row[first], row[end])
        call(LIST + "4swapERS0_S1_", one, other)
        call(LIST + "10_M_reverseEv", one)
        for node in members(one)[:-1:3]:
            call(LIST + "9_M_unhookEv", node)
            word(node).value = word(node + 8).value = 0
            spare.append(node)


def exercise_tree() -> None:
    ctypes.memset(memory, 0, ctypes.sizeof(memory))
    header, *rest = nodes
    word(header + LEFT).value = word(header + RIGHT).value = header
    for node in rest:
        parent, side, child = header, LEFT, word(header + PARENT).value
        while child:
            parent, side = child, random.choice([LEFT, RIGHT])
            child = word(parent + side).value
        call(INSERT, side == LEFT, node, parent, header)
    for node in rest:
        after = call(f"_ZSt18_Rb_tree_incrementP{NODE}", node)
        assert call(f"_ZSt18_Rb_tree_decrementP{NODE}", after) == node
    for node in rest:
        call(f"_ZSt28_Rb_tree_rebalance_for_eraseP{NODE}RS_", node, header)


random.seed(1)
exercise_lists()
exercise_tree()
