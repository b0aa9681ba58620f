"""The comparison table."""

from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import DataTable

from shortlist.library import Marks
from shortlist.library.records import Comparison
from shortlist.text.display import counted, one_line, shortened
from shortlist.tui.screens.dialog import Dialog
from shortlist.tui.widgets import styled

_NARROWEST = 16  # that a column is wrapped to; more columns than then fit are scrolled to
_LONGEST = 300


def _widest(wanted: list[int], room: int) -> int:
    """The width past which columns must wrap for all to fit."""
    fitting = (width for width in range(room, _NARROWEST, -1) if sum(min(width, each) for each in wanted) <= room)
    return next(fitting, _NARROWEST)


class ComparisonDialog(Dialog[str]):
    """Answers "copy" or "write"."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("y", "choose('copy')"),
        Binding("e", "choose('write')"),
        Binding("q", "close"),
        *(Binding(key, f"move({x}, {y})") for key, x, y in (("h", -1, 0), ("l", 1, 0), ("k", 0, -1), ("j", 0, 1))),
    ]

    def __init__(self, comparison: Comparison) -> None:
        self._comparison, self._table = comparison, DataTable[Text](fixed_columns=1, zebra_stripes=True)
        hints = [("hjkl", "move"), ("y", "copy"), ("e", "write Markdown or CSV"), ("Esc", "close")]
        super().__init__(f"Compare {counted(len(comparison.rows))}", hints, self._table)

    def body(self) -> ComposeResult:
        yield self._table

    def on_mount(self) -> None:
        rows = [[styled.title(paper, Marks()).plain, *values] for paper, values in self._comparison.rows]
        columns = list(zip(["Paper", *self._comparison.columns], *rows, strict=True))
        widest = _widest([max(map(len, column)) for column in columns], self.app.size.width - 3 - 2 * len(columns))
        for name, *cells in columns:
            self._table.add_column(Text(one_line(name)), width=min(widest, max(map(len, [name, *cells]))))
        for title, *values in rows:
            cells = [shortened(title, 3 * widest - 12), *(shortened(one_line(each), _LONGEST) for each in values)]
            self._table.add_row(*map(Text, cells), height=None)

    def action_choose(self, answer: str) -> None:
        self.answer(answer)

    def action_move(self, across: int, down: int) -> None:
        table = self._table
        table.move_cursor(row=max(0, table.cursor_row + down), column=max(0, table.cursor_column + across))
