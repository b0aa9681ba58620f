"""A scrolling container of widgets, with the app's keys."""

from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll

from shortlist.tui.widgets.scroller import PAGING


class Page(VerticalScroll):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("j,down", "lines(2)"),
        Binding("k,up", "lines(-2)"),
        Binding("g", "scroll_home"),
        Binding("G", "scroll_end"),
        *PAGING,
    ]

    def action_page(self, by: float) -> None:
        self.action_lines(int(by * max(2, self.size.height - 1)))

    def action_lines(self, by: int) -> None:
        self.scroll_relative(y=by, animate=False)
