"""Runs two builds of stack-bound.c, and checks how many bytes the second adds to the peak."""

import argparse
import subprocess
import sys

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("programs", nargs=2)
parser.add_argument("--stack-kib", required=True)
parser.add_argument("--depth", required=True)
parser.add_argument("--most", type=int, required=True)
parser.add_argument("--least", type=int, required=True, help="shows that buffers were taken at all")
options = parser.parse_args()

# The dynamic linker's own frames would hide a small difference.
plain, demoted = (
    int(
        subprocess.check_output(
            [program, options.stack_kib, options.depth], env={"LD_BIND_NOW": "1"}
        )
    )
    for program in options.programs
)
print(f"{options.stack_kib} KiB, depth {options.depth}: {plain} -> {demoted} (+{demoted - plain})")
if not options.least <= demoted - plain <= options.most:
    sys.exit(f"the peak must rise by {options.least} to {options.most} bytes")
