"""One-line inputs, and the search box with its completion, its history and a line about what it found."""

from collections.abc import Sequence
from dataclasses import dataclass

from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.content import Content
from textual.message import Message
from textual.widgets import Input, Static

from shortlist.text.display import one_line, printable


class LineInput(Input):
    def __init__(self, value: str = "", placeholder: str = "", *, id: str | None = None, select: bool = False) -> None:
        super().__init__(printable(value).replace("\n", " "), placeholder, id=id, compact=True, select_on_focus=select)
        self.cursor_blink = False

    @property
    def content_width(self) -> int:
        """At least the box's own width, because each change of it lays the whole screen out again."""
        return max(super().content_width, self.size.width)

    def on_paste(self, event: events.Paste) -> None:
        event.stop()
        event.prevent_default()
        self.replace(one_line(event.text), *self.selection)

    def fill(self, value: str) -> None:
        self.value = printable(value)
        self.cursor_position = len(self.value)


_STEP = 28
_SHARE = 0.6  # of the bar, at most, for what was found


class SearchBox(LineInput):
    @dataclass
    class Left(Message):
        """The user is done typing."""

        query: str

    def __init__(self, value: str, placeholder: str) -> None:
        super().__init__(value, placeholder, select=True)
        self.history: Sequence[str] = ()  # newest first
        self.completions: Sequence[tuple[str, str]] = ()  # each a label, and the query that it makes

    def offer(self, completions: Sequence[tuple[str, str]]) -> None:
        if all(self.value != query for _, query in self.completions) or self.value.endswith(":"):
            self.completions = completions  # else Tab is going round the last offer

    def on_key(self, event: events.Key) -> None:
        if event.key == "space" and self.selected_text == self.value:  # it adds to the search, and does not replace it
            self.action_end()
        if event.key in ("enter", "down", "escape"):
            self.post_message(self.Left(self.value))
        elif event.key == "up":
            self._step_through(self.history)
        elif event.key == "tab" and self.completions:
            self._step_through([query for _, query in self.completions])
        else:
            return
        event.stop()
        event.prevent_default()

    def _step_through(self, queries: Sequence[str]) -> None:
        if queries:
            self.fill(queries[(queries.index(self.value) + 1) % len(queries) if self.value in queries else 0])


class SearchBar(Horizontal):
    BLANK = True

    def __init__(self, value: str, placeholder: str) -> None:
        super().__init__()
        self.box = SearchBox(value, placeholder)
        self._found = Static(id="found", markup=False)
        self._found.styles.max_width = f"{_SHARE:.0%}"
        self._width, self._told = 0, Content()

    def compose(self) -> ComposeResult:
        yield Static("/", id="slash")
        yield self.box
        yield self._found

    @property
    def room(self) -> int:
        """How many cells `tell` can show."""
        return int(_SHARE * (self.app.size.width - 2)) - 2

    def tell(self, found: Content) -> None:
        """Show what was found. Its width goes in steps, because each change lays the screen out again."""
        if not found.is_same(self._told):
            self._told = found
            self._found.update(found, layout=False)
        if (width := -(-(found.cell_length + 2) // _STEP) * _STEP) != self._width:
            self._found.styles.width = self._width = width
