"""A dialog of text to scroll through, such as the help."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import Static

from shortlist.tui.screens.dialog import Dialog
from shortlist.tui.widgets.page import Page


class TextDialog(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("q,question_mark,enter", "close")]

    def __init__(self, title: str, *columns: Content) -> None:
        self._page = Page(*(Static(column) for column in columns))
        super().__init__(title, [("j k", "scroll"), ("Esc", "close")], self._page)
        self._columns = len(columns)

    def body(self) -> ComposeResult:
        yield self._page

    def on_resize(self) -> None:
        self.set_class(self._columns > 1 and self.size.width >= 150, "-columns")
