"""Asking for a line of text, for one of many choices, or for a yes."""

from collections.abc import Awaitable, Callable, Sequence
from itertools import groupby
from typing import TYPE_CHECKING, ClassVar, TypeVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import Static

from shortlist.frontend.fuzzy import ranked
from shortlist.text.display import counted, shortened
from shortlist.text.language.folding import label
from shortlist.tui.screens.dialog import Dialog
from shortlist.tui.widgets import styled
from shortlist.tui.widgets.rows import Choice, Choices
from shortlist.tui.widgets.scroller import Page
from shortlist.tui.widgets.search_bar import LineInput

if TYPE_CHECKING:
    from shortlist.library.records import Change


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

    def begin_with(self, text: str) -> None:
        """Typing adds to this text, and does not replace it."""
        self._input.select_on_focus = False
        self._input.fill(text.replace("\n", " "))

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
        self,
        title: str,
        choices: Sequence[Choice[T]],
        *,
        create: Callable[[str], Choice[T]] | None = None,
        cursor: int = 0,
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
        self._list.cursor = max(0, cursor)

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


_SHOWN = 300


class ChangesDialog(Dialog[bool]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("y", "agree"), Binding("n", "close")]

    def __init__(self, changes: "Sequence[Change]") -> None:
        lines = []
        for key, of_one in groupby(changes[:_SHOWN], lambda change: change.key):
            lines.append(styled.text(key, "bold"))
            for change in of_one:
                old = styled.text(shortened(change.old, 80), "strike $muted")
                new = styled.text(shortened(change.new, 160))
                lines.append(Content.styled(f"  {change.field:<10} ", "$primary") + styled.joined([old, new], " → "))
        if len(changes) > _SHOWN:
            lines.append(styled.text(f"and {len(changes) - _SHOWN:,} more changes", "$muted"))
        self._page = Page(Static(styled.joined(lines, "\n")))
        papers = counted(len({change.paper_id for change in changes}))
        super().__init__(
            f"Change {papers}?", [("y", "change them"), ("n", "leave them"), ("j k", "scroll")], self._page
        )

    def body(self) -> ComposeResult:
        yield self._page

    def action_agree(self) -> None:
        self.answer(True)
