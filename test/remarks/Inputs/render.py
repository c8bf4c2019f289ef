"""Loads a page in headless Chromium, and prints each table row's text, with [links](targets).

With a second argument, also saves a picture there.
"""

import os
import subprocess
import sys
import tempfile
from html.parser import HTMLParser
from pathlib import Path


class Rows(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.text = ""
        self.target: str | None = None

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "a":
            self.target = dict(attrs).get("href")
            self.text += "[" if self.target else ""

    def handle_endtag(self, tag: str) -> None:
        if tag == "a" and self.target:
            self.text += f"]({self.target})"
        elif tag == "tr":
            print(" ".join(self.text.split()))
            self.text = ""

    def handle_data(self, data: str) -> None:
        self.text += data


def main(page: str, picture: str = "") -> None:
    flags = [
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--dump-dom",
    ]
    if os.geteuid() == 0:
        flags.append("--no-sandbox")
    if picture:
        flags += [f"--screenshot={picture}", "--window-size=1400,760", "--hide-scrollbars"]
    with tempfile.TemporaryDirectory() as profile:
        command = ["chromium", *flags, f"--user-data-dir={profile}", Path(page).resolve().as_uri()]
        Rows().feed(subprocess.check_output(command, encoding="utf-8", timeout=120))


if __name__ == "__main__":
    main(*sys.argv[1:])
