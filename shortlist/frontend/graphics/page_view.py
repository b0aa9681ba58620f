"""Turning and zooming a PDF's real pages, on the whole screen."""

import os
import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace

from shortlist.library import Library
from shortlist.model import Picture

_ZOOMS = (1, 1.5, 2, 3, 4, 6)
_STEP = 0.4  # of the screen
_LOOK_SECONDS = 0.3  # between looks at the terminal's size
_HINTS = "Space b page   + - zoom   w width   hjkl move   Esc back"
_MOVES = {"h": (-1, 0), "l": (1, 0), "k": (0, -1), "j": (0, 1)}
_SAME_AS = {"\x1b[A": "k", "\x1b[B": "j", "\x1b[C": "l", "\x1b[D": "h", "\x1b[5~": "b", "\x1b[6~": " ", "=": "+"}
_LEAVING = ("q", "P", "\x1b", "\x03")
_FOCUS_LOST, _FOCUS_GAINED = "\x1b[O", "\x1b[I"


@dataclass(frozen=True, slots=True)
class View:
    page: int
    zoom: float = 1
    x: float = 0.5  # how far across, and down, from 0 to 1
    y: float = 0

    def turned(self, by: int, pages: int) -> "View":
        page = max(1, min(self.page + by, pages))
        return self if page == self.page else replace(self, page=page, y=0)

    def after(self, key: str, picture: Picture, room: tuple[int, int]) -> "View":
        """What a key makes of it. Moving past the edge of a page turns that."""
        match key := _SAME_AS.get(key, key):
            case " " | "b":
                return self.turned(1 if key == " " else -1, picture.pages)
            case "+":
                return replace(self, zoom=next((each for each in _ZOOMS if each > self.zoom), self.zoom))
            case "-":
                return replace(self, zoom=next((each for each in reversed(_ZOOMS) if each < self.zoom), 1))
            case "w":
                wide = self.zoom * picture.shown[0] * room[0] / picture.width
                return replace(self, zoom=1 if abs(wide - self.zoom) < 0.05 else wide)
            case "h" | "l" | "k" | "j":
                (across, down), (wide, high) = _MOVES[key], picture.shown
                x, y = (
                    max(0, min(at + by * _STEP * shown / (1 - shown), 1)) if shown < 0.99 else at
                    for at, by, shown in ((self.x, across, wide), (self.y, down, high))
                )
                is_stuck = (x, y) == (self.x, self.y) and (down or wide >= 0.99)
                turned = self.turned(across + down, picture.pages) if is_stuck else self
                return replace(self, x=x, y=y) if turned is self else replace(turned, y=int(down < 0))
        return self


def show_pages(library: Library, file: str, page: int, labels: Sequence[str] = ()) -> int | None:
    """Returns the page that the user ended on, or None at once if the terminal cannot show pictures."""
    if sys.platform == "win32" or not os.isatty(0):
        return None
    from shortlist.frontend.graphics.terminal import full_screen

    with full_screen(0) as terminal:
        view, drawn = View(page), None
        while terminal.protocol:
            if drawn != (view, room := terminal.room()):
                picture = library.reader.picture(file, view.page, room, view.zoom, (view.x, view.y))
                drawn, (columns, rows, _, _) = (view, room), terminal.size()
                label = labels[view.page - 1] if view.page <= len(labels) else view.page
                where = f" p. {label} · {view.page} of {picture.pages} · {view.zoom:.0%}"
                terminal.clear()
                terminal.write(f"\x1b[{rows}H\x1b[7m{f'{where}   {_HINTS}':{columns - 1}.{columns - 1}}\x1b[m")
                terminal.show(picture)
            for key in terminal.keys(_LOOK_SECONDS):
                if key in _LEAVING:
                    return view.page
                if key == _FOCUS_LOST and os.environ.get("TMUX"):  # or the picture would cover another window
                    terminal.clear()
                view, drawn = view.after(key, picture, room), None if key == _FOCUS_GAINED else drawn
    return None
