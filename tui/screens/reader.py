"""A PDF's text, a page at a time, with search."""

import re
from collections.abc import Callable, Sequence
from itertools import chain
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content, Span

from shortlist.errors import ShortlistError
from shortlist.library import Marks
from shortlist.text.display import printable, shortened
from shortlist.text.markup.maths import readable
from shortlist.tui.screens.dialog import Dialog
from shortlist.tui.widgets import styled
from shortlist.tui.widgets.search_bar import LineInput
from shortlist.tui.widgets.text_pane import TextPane

_HINTS = [("Space", "on"), ("← →", "page"), ("/", "find"), ("n N", "next"), ("o", "viewer"), ("Esc", "close")]
_LINES_ABOVE_A_MATCH = 3


class _PagePane(TextPane):
    """Scrolling past either end turns the page."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("g,home", "turn(-1000000)"),
        Binding("G,end", "turn(1000000)"),
    ]

    def action_lines(self, by: int) -> None:
        before = self.top
        super().action_lines(by)
        if self.top == before and isinstance(self.screen, Reader):
            self.screen.turn(1 if by > 0 else -1, from_below=by < 0)


class Reader(Dialog[None]):
    """It opens at the first of `marks` on `page`. `view` opens a page in the user's viewer."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("q", "close"),
        Binding("slash", "find"),
        Binding("n", "match(1)"),
        Binding("N", "match(-1)"),
        Binding("o", "view"),
    ]

    def __init__(
        self, title: str, pages: Sequence[Sequence[str]], page: int, marks: Marks, view: Callable[[int], object]
    ) -> None:
        self._pane, self._input = _PagePane(), LineInput(placeholder="Find in this paper")
        super().__init__(shortened(readable(title), 70), _HINTS, self._pane)
        self._pages = [printable("\n\n".join(paragraphs)) for paragraphs in pages]
        self._view, self._find = view, marks.find
        self._page = min(page, len(pages)) - 1
        self._match = next((start for start, _ in marks.find(self._pages[self._page])), -1)  # where in the page
        self._input.display = False

    def body(self) -> ComposeResult:
        yield self._pane
        yield self._input

    def on_mount(self) -> None:
        self.call_after_refresh(self._show)

    def _show(self) -> None:
        text, pane = self._pages[self._page], self._pane
        spans = [Span(a, b, f"{styled.MARK} reverse" if a == self._match else styled.MARK) for a, b in self._find(text)]
        pane.show(Content(text, spans) if text else styled.text("This page has no text.", "italic $muted"))
        pane.border_title = f"Page {self._page + 1:,} of {len(self._pages):,}"
        above = Content(text[: self._match + 1]).wrap(max(1, pane.size.width - 2))
        pane.top = max(0, len(above) - 1 - _LINES_ABOVE_A_MATCH)
        self.show_error("")

    def turn(self, by: int, *, from_below: bool = False) -> None:
        if (page := max(0, min(self._page + by, len(self._pages) - 1))) != self._page:
            self._page, self._match = page, -1
            self._show()
            self._pane.top = len(self._pages[page]) if from_below else 0

    def on_text_pane_turned(self, event: TextPane.Turned) -> None:
        self.turn(event.by)

    def action_match(self, by: int) -> None:
        """Go to the next match, or the previous, round the ends of the paper."""
        here, count = self._page, len(self._pages)

        def on(page: int) -> list[tuple[int, int]]:
            return [(page, start) for start, _ in self._find(self._pages[page])][::by]

        rest = (match for match in on(here) if (match[1] - self._match) * by > 0)
        others = (match for step in range(1, count + 1) for match in on((here + step * by) % count))
        if found := next(chain(rest, others), None):
            self._page, self._match = found
        self._show()
        self.show_error("" if found else "Nothing found. Press / to look for other words.")

    def action_find(self) -> None:
        self._input.display, self._input.value = True, ""
        self.set_focus(self._input)

    def _leave_input(self) -> None:
        self._input.display = False
        self.set_focus(self._pane)

    def on_input_submitted(self) -> None:
        self._leave_input()
        if words := self._input.value.split():
            wanted = re.compile(r"\s+".join(map(re.escape, words)), re.IGNORECASE)
            self._find, self._match = (lambda text: [found.span() for found in wanted.finditer(text)]), -1
        self.action_match(1)

    def action_close(self) -> None:
        if self._input.display:
            self._leave_input()
        else:
            self.answer(None)

    def action_view(self) -> None:
        try:
            self._view(self._page + 1)
        except ShortlistError as error:
            self.show_error(str(error))
