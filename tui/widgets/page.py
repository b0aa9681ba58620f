"""A scrolling container of widgets, with the app's keys."""

from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll


class Page(VerticalScroll):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("j,down", "lines(2)"),
        Binding("k,up", "lines(-2)"),
        Binding("g", "scroll_home"),
        Binding("G", "scroll_end"),
    ]

    def action_lines(self, by: int) -> None:
        self.scroll_relative(y=by, animate=False)
