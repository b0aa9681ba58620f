"""The frame that every dialog shares, and the dialog that is only text."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import Any, ClassVar, TypeVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Static

from shortlist.errors import ShortlistError
from shortlist.tui.widgets import styled
from shortlist.tui.widgets.scroller import Page

T = TypeVar("T")
_PATIENCE_SECONDS = 3  # for an answer to be accepted: one that is refused after the dialog has closed must be retyped


class Dialog(ModalScreen[T | None]):
    """Esc, or a click outside, closes it with no answer."""

    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "close")]
    ends_soon: Callable[[asyncio.Future[Any], float], Awaitable[bool]]  # waits some seconds for work

    def __init__(self, title: str, hints: Sequence[tuple[str, str]], first: Widget | None = None) -> None:
        super().__init__()
        self.frame = Vertical(id="dialog")
        self.frame.border_title, self.frame.border_subtitle = styled.text(title), styled.keys(hints)
        self._error = Static(id="error", markup=False)
        self._error.display = False
        self._first = first
        self.unfinished: list[asyncio.Future[Any]] = []  # slow work, which whoever asked must wait for

    def body(self) -> ComposeResult:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        with self.frame:
            yield from self.body()
            yield self._error

    def on_mount(self) -> None:
        self.set_focus(self._first)

    def answer(self, value: T | None) -> None:
        if self.is_active:
            self.dismiss(value)

    def action_close(self) -> None:
        self.answer(None)

    def on_click(self, event: events.Click) -> None:
        if event.widget is self:
            self.action_close()

    async def succeeds(self, work: Awaitable[object]) -> bool:
        """False if `work` fails at once. The failure is shown, and the dialog stays open with all that was typed."""
        running = asyncio.ensure_future(work)
        try:
            if await self.ends_soon(running, _PATIENCE_SECONDS):
                running.result()
            else:
                self.unfinished.append(running)
        except ShortlistError as error:
            self.show_error(str(error))
            return False
        return True

    def show_error(self, message: str) -> None:
        self._error.update(styled.text(message))
        self._error.display = bool(message)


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
