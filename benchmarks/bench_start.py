"""From the start of the process to the first painted list, in a terminal, against an empty Textual app."""

import os
import pty
import re
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

from measuring import Bench, report

_EMPTY = """
from textual.app import App
from textual.widgets import Static
class Empty(App):
    def compose(self):
        yield Static("1 papers")
Empty().run()
"""


def _until_painted(*command: object) -> float:
    ours, theirs = pty.openpty()
    environment = os.environ | {
        "TERM": "xterm-256color",
        "COLUMNS": "160",
        "LINES": "45",
        "SHORTLIST_CONFIG": os.devnull,
    }
    start, seen = time.perf_counter(), b""
    process = subprocess.Popen(list(map(str, command)), stdin=theirs, stdout=theirs, stderr=theirs, env=environment)
    os.close(theirs)
    while not re.search(rb"\d papers", seen):  # the count, which is painted with its rows
        seen += os.read(ours, 65536)
    elapsed = time.perf_counter() - start
    process.kill()
    process.wait()
    os.close(ours)
    return elapsed


def starts(*libraries: Path | None) -> list[float]:
    """The median start on each library, taken in turns. None is the empty app."""
    app = Path(sys.executable).with_name("shortlist")
    commands = [(app, "--library", path) if path else (sys.executable, "-c", _EMPTY) for path in libraries]
    rounds = [[_until_painted(*command) for command in commands] for _ in range(9)]
    return [median(times) for times in zip(*rounds, strict=True)]


def run(bench: Bench) -> None:
    report("start", *starts(bench.library_copy(), None), at_most=1.5, against="an empty Textual app")
