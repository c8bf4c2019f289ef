"""Gives show.c each mistake, below a good entry, and compares the message."""

import subprocess
import sys
from pathlib import Path

MISTAKES = {
    "f": "3: expected '(' at the end of the line",
    "(p)": "3: expected a function's name, found '('",
    "f g(p)": "3: expected '(', found 'g'",
    "f{a,b(p)": "3: expected '}', found '('",
    "{,f}(p)": "3: the braces spell an empty name",
    "f" + "{a,b}" * 11 + "()": "3: the name has too many choices",
    "f(p, p)": "3: two parameters are named 'p'",
    "f(result)": "3: a parameter cannot be named 'result'",
    "f(int)": "3: expected the parameter's name, found ')'",
    "f(..., p)": "3: expected ')', found ','",
    "f(p) -> void": "3: expected 'int', found 'void'",
    "f(p) free(p)": "3: expected ':', found 'free'",
    "f(p):": "3: expected an effect at the end of the line",
    "f(p): keep(p)": "3: 'keep' is not an effect",
    "f(p)\n g(p)": "4: expected ':', found 'g' (indented, so part of the entry on line 3)",
    "f(p):\n\n pin(p)\n g(p)": "6: 'g' is not an effect (indented, so part of the entry on line 3)",
    "f(p): pin(p) pin(p)": "3: expected ';' or a new line, found 'pin'",
    "f(p): escape(q)": "3: 'q' is not a parameter, and has not been assigned",
    "f(p): reslt = p\n pin(p)": "3: 'reslt' is assigned but never used",
    "f(p): *p = result": "3: 'result' can only be assigned",
    "f(p, q): p = q": "3: 'p' cannot be assigned; to store through it, write '*p = ...'",
    "f(p, n): result = p + n": "3: expected a number or '?', found 'n'",
    "f(p): result = p + 99999999999999999999": "3: the number is too large",
    "f(p): result = " + "*" * 99 + "p": "3: the pointer is nested too deeply",
    "f(p): read(p, p)": "3: 'p' is a pointer, but is used as an integer",
    "f(int n): escape(n)": "3: 'n' is an integer, but is used as a pointer",
    "f(p): read(p, 0)": "3: a size cannot be 0",
    "f(p): copy(p)": "3: expected ',', found ')'",
    "f(p): printf(p)": "3: a format needs '...' at the end of the parameters",
    "f(n): allocate(size)": "3: 'size' is not a parameter",
    "f(p): free(p, zeroed)": "3: 'zeroed' is not an option of free",
    "f(p, n): free(p); allocate(n)": "3: a function can have only one allocator role",
    "f(p): free(p); pin(p)": "3: an allocator role cannot be combined with effects or '...'",
    "f(\u00e9)": "3: expected a parameter, found the byte 0xc3, which is not ASCII text",
}

show, module, model = sys.argv[1:]
for text, message in MISTAKES.items():
    for newline in ("\n", "\r\n"):
        Path(model).write_text(f"good(p)\n\n{text}\n", encoding="utf-8", newline=newline)
        run = subprocess.run([show, module, model], capture_output=True, text=True, check=False)
        assert (run.returncode, run.stderr) == (1, f"{model}:{message}\n"), (text, run.stderr)
