"""The terminal while it shows pictures: what it can do, its size in pixels, and its keys. tmux may stand between."""

import fcntl
import os
import re
import select
import struct
import subprocess
import termios
import tty
from collections.abc import Iterator
from contextlib import contextmanager

from shortlist.frontend.graphics import protocols
from shortlist.model import Picture
from shortlist.system.log import logged

_ANSWER_SECONDS = 2.0
_ATTRIBUTES = re.compile(r"\x1b\[\?([\d;]+)c")  # every terminal answers with these, and last
_QUESTIONS = "\x1b[16t\x1b[?1;1;0S\x1b[?2;1;0S"  # a cell's size; sixel's colours, and its largest picture
_KEY = re.compile(r"\x1b[_P].*?\x1b\\|\x1b[\[O][\d;?<>]*[A-Za-z~]|.", re.DOTALL)
_USUAL_CELL = (8, 16)
_MOST_COLOURS = 64
_MOST_THROUGH_TMUX = 1_000_000  # bytes in one sequence


def _tmux(*arguments: str) -> str:
    with logged(OSError, subprocess.SubprocessError):
        return subprocess.run(["tmux", *arguments], capture_output=True, text=True, timeout=2).stdout.strip()
    return ""


class Terminal:
    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor
        self._pane = os.environ.get("TMUX_PANE", "") if os.environ.get("TMUX") else ""
        self._said = ""
        self.protocol = ""  # "kitty", "sixel", or neither

    def write(self, text: str) -> None:
        with open(self._descriptor, "wb", closefd=False) as out:
            out.write(text.encode())

    def _pass_on(self, sequence: str) -> None:
        """Write to the terminal itself, past tmux."""
        doubled = sequence.replace("\x1b", "\x1b\x1b")
        self.write(f"\x1bPtmux;{doubled}\x1b\\" if self._pane else sequence)

    def _read(self, seconds: float) -> str:
        if not select.select([self._descriptor], [], [], seconds)[0]:
            return ""
        return os.read(self._descriptor, 4096).decode(errors="replace") or "q"  # the terminal has gone

    def _of_tmux(self, names: str) -> list[str]:
        said = _tmux("display-message", "-p", "-t", self._pane, "|".join(f"#{{{name}}}" for name in names.split()))
        return (said.split("|") + [""] * 4)[: len(names.split())]

    def find_protocol(self) -> None:
        """Ask the terminal. Newer versions of tmux keep its answers, and tell what they have learnt instead."""
        kind, features = self._of_tmux("client_termtype client_termfeatures") if self._pane else ("", "")
        if re.match(r"(?i)kitty|ghostty", kind) or "sixel" in features:
            self.protocol = "sixel" if "sixel" in features else "kitty"
            return
        self._pass_on(f"{protocols.KITTY_QUERY}{_QUESTIONS}\x1b[c")
        while not (found := _ATTRIBUTES.search(self._said)) and (more := self._read(_ANSWER_SECONDS)):
            self._said += more
        has_sixel = bool(found and "4" in found[1].split(";"))
        self.protocol = "kitty" if protocols.KITTY_ANSWER in self._said else "sixel" if has_sixel else ""

    def _answer(self, pattern: str) -> list[int]:
        return [int(each) for each in found.groups()] if (found := re.search(pattern, self._said)) else []

    def size(self) -> tuple[int, int, int, int]:
        """Columns and rows, and the width and height of one cell in pixels."""
        rows, columns, width, height = struct.unpack("4H", fcntl.ioctl(self._descriptor, termios.TIOCGWINSZ, bytes(8)))
        told = self._answer(r"\x1b\[6;(\d+);(\d+)t")[::-1] or _USUAL_CELL
        return columns, rows, width // max(1, columns) or told[0], height // max(1, rows) or told[1]

    def room(self) -> tuple[int, int]:
        """The pixels that a picture may take, above the last row."""
        columns, rows, width, height = self.size()
        largest = self._answer(r"\x1b\[\?2;0;(\d+);(\d+)S") if self.protocol == "sixel" else []
        most_wide, most_high = largest or (columns * width, rows * height)
        return min(columns * width, most_wide), min((rows - 1) * height - 6, most_high)

    def clear(self) -> None:
        if self.protocol == "kitty":
            self._pass_on(protocols.KITTY_DELETE)
        self.write("\x1b[H\x1b[2J")

    def show(self, picture: Picture) -> None:
        """In the middle of the top of the screen."""
        columns, _, width, _ = self.size()
        left, top, colours = (columns - picture.width // width) // 2, 0, _MOST_COLOURS
        if self._pane:
            beside, above, bar, bars = self._of_tmux("pane_left pane_top status-position status")
            left += int(beside or 0)
            top = int(above or 0) + (int({"on": 1, "off": 0}.get(bars, bars)) if bar == "top" else 0)
        if self.protocol == "kitty":
            for sequence in protocols.kitty(picture):
                self._pass_on(sequence)
            drawn = protocols.KITTY_SHOW
        else:
            drawn = protocols.sixel(picture, min([colours, *self._answer(r"\x1b\[\?1;0;(\d+)S")]))
            while self._pane and len(drawn) > _MOST_THROUGH_TMUX and colours > 2:
                drawn = protocols.sixel(picture, colours := colours // 4)
        self._pass_on(f"\x1b7\x1b[{top + 1};{max(0, left) + 1}H{drawn}\x1b8")

    def keys(self, seconds: float) -> list[str]:
        """Those that have been typed, or come within `seconds`."""
        return _KEY.findall(self._read(seconds))


@contextmanager
def full_screen(descriptor: int) -> Iterator[Terminal]:
    """The terminal with an empty screen and single keys. Afterwards it is as it was."""
    terminal, modes = Terminal(descriptor), termios.tcgetattr(descriptor)
    pane = ["-p", "-t", os.environ.get("TMUX_PANE", ""), "allow-passthrough"] if os.environ.get("TMUX") else []
    former = _tmux("show-options", "-v", *pane) if pane else ""
    try:
        tty.setraw(descriptor)
        if pane:
            _tmux("set-option", *pane, "on")
        terminal.write("\x1b[?1049h\x1b[?25l\x1b[?1004h")
        terminal.find_protocol()
        yield terminal
    finally:
        with logged(OSError, termios.error):
            terminal.clear()
            terminal.write("\x1b[?1004l\x1b[?25h\x1b[?1049l")
            termios.tcsetattr(descriptor, termios.TCSAFLUSH, modes)
        if pane:
            _tmux("set-option", *([*pane, former] if former else ["-u", *pane]))
            _tmux("refresh-client")
