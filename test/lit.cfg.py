"""What a RUN line can use. lit supplies `config`; lit.site.cfg.py fills in the build's paths."""

import os
import platform
import shlex
import sys
from pathlib import Path

import lit.formats

config = globals()["config"]
tests = Path(__file__).parent
build = Path(config.build_dir)
llvm = Path(config.llvm_tools_dir)
plugin = build / "lib/libunheap.so"

config.name = "unheap"
config.test_format = lit.formats.ShTest()
config.suffixes = [".ll", ".c", ".cpp", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = str(tests)
config.test_exec_root = str(build / "test")
config.environment["PATH"] = os.pathsep.join([str(llvm), config.environment["PATH"]])
config.available_features |= {f"llvm-{config.llvm_major}", platform.machine()}

# What goes before a program that may load the plugin. The system linker, which clang runs, leaks.
host: list[str] = []
driver: list[str] = []
if config.asan_runtime:
    config.available_features.add("sanitized")
    host = ["env", f"LD_PRELOAD={config.asan_runtime}"]
    driver = [*host, "ASAN_OPTIONS=detect_leaks=0"]


def command(*words: object) -> str:
    return shlex.join(map(str, words))


compare = [sys.executable, tests / "support/compare.py", "--plugin", plugin]
config.substitutions += [
    (r"%plugin\b", command(plugin)),
    (r"%opt\b", command(*host, llvm / "opt", "-load-pass-plugin", plugin)),
    (r"%clangxx\b", command(*driver, llvm / "clang++")),
    (r"%clang\b", command(*driver, llvm / "clang")),
    # The profiled program would inherit the preloaded sanitizer.
    (r"%unheap(?= profile)", command(build / "bin/unheap")),
    (r"%unheap\b", command(*driver, build / "bin/unheap")),
    (r"%python\b", command(sys.executable)),
    (r"%compare\b", command(*compare, "--clang", command(*driver, llvm / "clang"))),
    (r"%lib\b", command(tests.parent / "lib")),
    (r"%build\b", command(build)),
]
