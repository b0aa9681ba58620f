"""A paper's references: which of them the library has, and adding another."""

from collections.abc import Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Static

from shortlist.library.records import Reference
from shortlist.tui.screens.dialog import Dialog
from shortlist.tui.widgets import styled
from shortlist.tui.widgets.rows import Choice, Choices


class ReferencesDialog(Dialog[tuple[str, Reference]]):
    """Answers with "add" or "go", and the entry."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("a,plus", "choose('add')"), Binding("q,backspace", "close")]

    def __init__(self, title: str, entries: Sequence[Reference], cursor: int = 0) -> None:
        self._list, self._whole, self._cursor = Choices[Reference](), Static(id="preview", markup=False), cursor
        super().__init__(title, [("a", "add to the queue"), ("Enter", "go to it"), ("Esc", "back")], self._list)
        self._list.styles.height = min(len(entries), 30)
        self._list.show([Choice(e, f"{'✓' if e.paper else '·'} {e.title or e.text}", e.year) for e in entries])

    def body(self) -> ComposeResult:
        yield self._list
        yield self._whole

    def on_mount(self) -> None:
        self._list.go(self._cursor)

    def on_rows_moved(self) -> None:
        if choice := self._list.current:
            paper = choice.value.paper
            held = (
                [styled.text(f"✓ In your library as {paper.key}", "$success"), styled.status(paper.status)]
                if paper
                else []
            )
            self._whole.update(styled.joined([styled.joined(held), styled.text(choice.value.text[:1000])], "\n"))

    def on_rows_chosen(self) -> None:
        self.action_choose("go")

    def action_choose(self, verb: str) -> None:
        if choice := self._list.current:
            self.answer((verb, choice.value))
