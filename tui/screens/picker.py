"""Choosing one of many by typing a little of it."""

from collections.abc import Callable, Sequence
from typing import ClassVar, TypeVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Static

from shortlist.text.folding import label
from shortlist.text.fuzzy import ranked
from shortlist.tui.screens.dialog import Dialog
from shortlist.tui.widgets import styled
from shortlist.tui.widgets.choices import Choice, Choices
from shortlist.tui.widgets.line_input import LineInput

T = TypeVar("T")


class Picker(Dialog[T]):
    """Answers with a choice's value. `create` makes a choice of a typed name that is not there yet."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down,tab", "step(1)"),
        Binding("up,shift+tab", "step(-1)"),
        Binding("pagedown", "step(10)"),
        Binding("pageup", "step(-10)"),
    ]

    def __init__(
        self, title: str, choices: Sequence[Choice[T]], *, create: Callable[[str], Choice[T]] | None = None
    ) -> None:
        self._input = LineInput(placeholder="Type to find, or to name a new one" if create else "Type to find")
        super().__init__(title, [("↑↓", "move"), ("Enter", "choose"), ("Esc", "close")], self._input)
        self._all, self._create = choices, create
        self._list = Choices[T](empty="Type a name." if create else "Nothing matches.")
        self._list.can_focus, self._list.always_current = False, True
        self._list.styles.height = max(2, min(len(choices) + bool(create), 12))
        self._preview = Static(id="preview", markup=False)
        self._preview.display = any(choice.preview for choice in choices)
        self._list.show(choices)

    def body(self) -> ComposeResult:
        yield self._input
        yield self._list
        yield self._preview

    def on_mount(self) -> None:
        self.on_rows_moved()

    def on_input_changed(self) -> None:
        typed = self._input.value.strip()
        found = [self._all[at] for at in ranked(typed, [choice.label for choice in self._all])]
        if self._create and typed and all(label(choice.label) != label(typed) for choice in self._all):
            # A mere likeness must not take the place of the new name: "Week 2" is not "Week 1".
            sure = sum(label(typed) in label(choice.label) for choice in found)
            found.insert(sure, self._create(typed))
        self._list.show(found, 0)

    def on_rows_moved(self) -> None:
        if self._preview.display:
            self._preview.update(styled.note(self._list.current.preview[:2000] if self._list.current else ""))

    def action_step(self, by: int) -> None:
        self._list.action_step(by)

    def on_input_submitted(self) -> None:
        self.on_rows_chosen()

    def on_rows_chosen(self) -> None:
        if self._list.current:
            self.answer(self._list.current.value)
