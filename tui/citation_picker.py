"""`shortlist pick`: a small search under the prompt, for an editor to call."""

import os
import sys
from contextlib import ExitStack
from typing import ClassVar

from textual import events
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import Static

from shortlist.errors import ShortlistError
from shortlist.library import Library, Marks
from shortlist.model import Paper
from shortlist.text.display import byline, shortened
from shortlist.tui.themes import THEMES
from shortlist.tui.widgets import styled
from shortlist.tui.widgets.rows import Choice, Choices
from shortlist.tui.widgets.search_bar import LineInput

_FOUND = 40
_STEPS = {"down": 1, "ctrl+n": 1, "up": -1, "ctrl+p": -1}


class _SearchBox(LineInput):
    """It acts on Tab and the arrows itself. As bindings, they would be overtaken by the letters typed after them."""

    def on_key(self, event: events.Key) -> None:
        if event.key == "tab" or event.key in _STEPS:
            event.stop()
            assert isinstance(self.app, CitationPicker)
            self.app.mark() if event.key == "tab" else self.app.step(_STEPS[event.key])


class CitationPicker(App[list[int]]):
    INLINE_PADDING = 0
    ENABLE_COMMAND_PALETTE = False
    CSS = """
    Screen { height: 12; }
    Screen:inline { border: none; }
    LineInput, LineInput:focus { background: $cursor; background-tint: transparent; }
    Choices { height: 1fr; }
    Static { height: 1; background: $surface; text-wrap: nowrap; text-overflow: ellipsis; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,ctrl+c", "quit", priority=True),
    ]

    def __init__(self, library: Library, query: str = "", theme: str | None = None) -> None:
        super().__init__()
        for each in THEMES:
            self.register_theme(each)
        self.theme = theme or (
            "light" if library.housekeeping.setting("session", {}).get("theme") == "light" else "dark"
        )
        self._library, self._marked, self._searched = library, dict[int, str](), ""
        self._input, self._footer = _SearchBox(query, "A key, or words of the title or authors"), Static()
        self._list = Choices[Paper](empty="Nothing matches.")
        self._list.can_focus, self._list.always_current = False, True

    def compose(self) -> ComposeResult:
        yield from (self._input, self._list, self._footer)

    def on_mount(self) -> None:
        self._search()

    def _search(self) -> None:
        self._searched = self._input.value
        try:
            self._show(self._library.searches.to_cite(self._searched, _FOUND), 0)
        except ShortlistError as error:
            self._list.empty = styled.text(str(error))
            self._show([], 0)

    def _show(self, papers: list[Paper], cursor: int) -> None:
        def choice(paper: Paper) -> Choice[Paper]:
            title = ("▶ " if paper.id in self._marked else "") + styled.title(paper, Marks()).plain
            return Choice(paper, title, shortened(paper.key, 26) if self.size.width < 110 else about(paper))

        def about(paper: Paper) -> str:
            return " · ".join(filter(None, (shortened(byline(paper.authors, 1), 28), shortened(paper.key, 26))))

        self._list.show(list(map(choice, papers)), cursor)
        keys = styled.keys([("Enter", "print"), ("Tab", "mark"), ("Esc", "cancel")])
        self._footer.update(
            Content(" ") + styled.joined([keys, styled.text(" ".join(self._marked.values()), "$accent")], "   ")
        )

    def on_input_changed(self) -> None:
        if self._input.value != self._searched:
            self._search()

    def step(self, by: int) -> None:
        self.on_input_changed()
        self._list.action_step(by)

    def mark(self) -> None:
        self.on_input_changed()
        if current := self._list.current:
            if not self._marked.pop(current.value.id, None):
                self._marked[current.value.id] = current.value.key
            self._show([each.value for each in self._list.choices], self._list.cursor)
            self._input.select_all()  # the next word starts another search

    def on_input_submitted(self) -> None:
        self.on_input_changed()
        self.on_rows_chosen()

    def on_rows_chosen(self) -> None:
        if self._marked or self._list.current:
            self.exit(list(self._marked) or [each.value.id for each in [self._list.current] if each])


def _terminal(stream: int) -> str:
    """The name of the user's terminal, as the standard stream of this number."""
    if sys.platform == "win32":
        return "CONOUT$" if stream else "CONIN$"
    return "/dev/tty"


def pick(library: Library, query: str, theme: str | None) -> list[int]:
    """The chosen papers. It talks to the terminal itself, so the caller may take any of the standard streams."""
    with ExitStack() as stack:
        try:
            for number in (each for each in (0, 1, 2) if not os.isatty(each)):
                terminal, kept = os.open(_terminal(number), os.O_RDWR), os.dup(number)
                stack.callback(os.close, kept)
                stack.callback(os.dup2, kept, number)
                os.dup2(terminal, number)
                os.close(terminal)
        except OSError as error:
            raise ShortlistError("`pick` needs a terminal. In a script, use `shortlist search`.") from error
        return CitationPicker(library, query, theme).run(inline=sys.platform != "win32", mouse=False) or []
