"""Asking for a line of text, with completions if there are any, or for a yes."""

from collections.abc import Awaitable, Callable, Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Static

from shortlist.tui.screens.dialog import Dialog
from shortlist.tui.widgets import styled
from shortlist.tui.widgets.choices import Choice, Choices
from shortlist.tui.widgets.line_input import LineInput


class Prompt(Dialog[str]):
    """`complete` gives choices whose values are whole lines. Enter takes one only if the user moved to it."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "step(1)"),
        Binding("up", "step(-1)"),
        Binding("tab", "complete"),
    ]

    def __init__(
        self,
        title: str,
        value: str = "",
        placeholder: str = "",
        *,
        about: str = "",
        complete: Callable[[str], Sequence[Choice[str]]] | None = None,
        submit: Callable[[str], Awaitable[object]] | None = None,
    ) -> None:
        self._input = LineInput(value, placeholder, select=complete is None)
        hints = ([("Tab", "complete")] if complete else []) + [("Enter", "apply"), ("Esc", "cancel")]
        super().__init__(title, hints, self._input)
        self._about, self._complete, self._submit = about, complete, submit
        self._list = Choices[str]("completions")
        self._list.can_focus, self._list.always_current, self._list.display = False, True, bool(complete)

    def body(self) -> ComposeResult:
        yield self._input
        yield self._list
        if self._about:
            yield Static(styled.text(self._about), id="about")

    def on_mount(self) -> None:
        self.offer()

    def on_input_changed(self) -> None:
        self.show_error("")
        self.offer()

    @property
    def moved(self) -> bool:
        """Whether the user has moved to a completion."""
        return self._list.current is not None

    def offer(self) -> None:
        if self._complete:
            self._list.show(self._complete(self._input.value), 0)
            self._list.cursor = -1

    def action_step(self, by: int) -> None:
        self._list.action_step(by)

    def action_complete(self) -> None:
        if choice := self._list.current or next(iter(self._list.choices), None):
            self._input.fill(choice.value)

    def on_rows_chosen(self) -> None:
        self.action_complete()

    async def on_input_submitted(self) -> None:
        text = self._list.current.value if self._list.current else self._input.value
        if self._submit is None or await self.succeeds(self._submit(text.strip())):
            self.answer(text.strip())


class Confirm(Dialog[bool]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("y", "agree"), Binding("n", "close")]

    def __init__(self, title: str, question: str) -> None:
        super().__init__(title, [("y", "yes"), ("n", "no")])
        self._question = question

    def body(self) -> ComposeResult:
        yield Static(styled.text(self._question))

    def action_agree(self) -> None:
        self.answer(True)
