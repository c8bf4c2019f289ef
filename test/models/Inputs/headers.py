"""Checks the built-in models against the C library's own prototypes."""

import re
import subprocess
import sys

HEADERS = """arpa/inet assert ctype dirent err errno fcntl fenv fnmatch iconv inttypes langinfo
    libgen locale malloc math netdb pthread regex sched setjmp signal stdio stdlib string strings
    sys/random sys/socket sys/stat sys/time sys/uio sys/utsname syslog threads time uchar ucontext
    unistd wchar wctype"""


def output(*command: str, source: str = "") -> str:
    return subprocess.check_output(command, input=source, text=True)


show, *clang = sys.argv[1:]
names = [line.partition("/")[0] for line in output(show, "--built-in").splitlines()]
assert len(names) == len(set(names)), {name for name in names if names.count(name) > 1}

clang += ["-w", "-xc", "-", "-o-", "-O1", "-D_GNU_SOURCE", "-D_FORTIFY_SOURCE=2"]
source = "".join(f"#include <{header}.h>\n" for header in HEADERS.split())
declared = set(re.findall(r"(\w+) ?\(", output(*clang, "-E", source=source))).intersection(names)
source += "".join(f"void *use_{name} = {name};\n" for name in sorted(declared))
module = output(*clang, "-S", "-emit-llvm", source=source)
shown = output(show, "/dev/stdin", source=module).splitlines()
unfit = {line.split()[0] for line in shown if line.endswith("has no model")} & declared
assert not unfit, unfit
assert len(shown) > 600, len(shown)
