"""Turns each alloca of the IR on standard input into a malloc. Random programs have none."""

import re
import sys

ALLOCA = re.compile(r"= alloca (.+), align (\d+)$", re.MULTILINE)
CALL = r"= call ptr @malloc(i64 ptrtoint (ptr getelementptr (\1, ptr null, i32 1) to i64))"

print(ALLOCA.sub(CALL, sys.stdin.read()), "declare ptr @malloc(i64)", sep="\n")
