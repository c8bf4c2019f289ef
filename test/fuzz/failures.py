"""Keeps a failing program with the scripts that reproduce it, and reduces it."""

import shlex
import shutil
import subprocess
from pathlib import Path

from builds import Outcome, Toolchain, sources_in


def _write_script(path: Path, text: str) -> None:
    path.write_text(f"#!/bin/sh\n{text}")
    path.chmod(0o755)


def keep(toolchain: Toolchain, seed: int, tested: Outcome, folder: Path, kept: Path) -> None:
    kept.mkdir(parents=True, exist_ok=True)
    toolchain.furnish(kept)
    for source in sources_in(folder):
        shutil.copy(folder / source, kept)
    (kept / "tested.log").write_text(tested.diagnostics)
    _write_script(
        kept / "reproduce.sh",
        '# Fails while the two builds differ.\ncd "$(dirname "$0")" || exit\n'
        f"expected=$({toolchain.reference(seed).as_shell(kept)}) || exit\n"
        f"actual=$({toolchain.tested(seed).as_shell(kept)})\n"
        'printf "reference: %s\\ntested:    %s\\n" "$expected" "$actual"\n'
        '[ "$expected" = "$actual" ]\n',
    )
    # A compiler crash must not turn into a wrong result as it shrinks, nor the reverse.
    symptom = '[ -n "$actual" ] && [ "$actual" != "$expected" ]'
    support = shlex.join(str(kept / name) for name in ("prelude.h", "harness.o"))
    _write_script(
        kept / "interesting.sh",
        "# For cvise: succeeds if the program is still correct, and still goes wrong.\n"
        f"cp {support} .\n"
        f"expected=$({toolchain.sanitized(seed).as_shell(kept)}) || exit\n"
        '[ -n "$expected" ] || exit\n'
        "echo \"$expected\" | grep -qv ' leaked 0$' && exit 1\n"
        f'[ "$({toolchain.plain(seed).as_shell(kept)})" = "$expected" ] || exit\n'
        f"actual=$({toolchain.tested(seed).as_shell(kept)})\n"
        + (symptom if tested.reports else '[ -z "$actual" ]')
        + "\n",
    )


def reduce(kept: Path, jobs: int) -> bool:
    """Shrinks the kept sources in place. cvise leaves the originals as *.orig."""
    command = ["cvise", "--n", str(jobs), "./interesting.sh", *sources_in(kept)]
    return subprocess.run(command, cwd=kept, check=False).returncode == 0
