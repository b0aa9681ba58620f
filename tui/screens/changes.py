"""Asking before many papers' details are changed."""

from collections.abc import Sequence
from itertools import groupby
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import Static

from shortlist.library.records import Change
from shortlist.text.wording import counted, shortened
from shortlist.tui.screens.dialog import Dialog
from shortlist.tui.widgets import styled
from shortlist.tui.widgets.page import Page

_SHOWN = 300


class ChangesDialog(Dialog[bool]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("y", "agree"), Binding("n", "close")]

    def __init__(self, changes: Sequence[Change]) -> None:
        lines = []
        for key, of_one in groupby(changes[:_SHOWN], lambda change: change.key):
            lines.append(styled.text(key, "bold"))
            for change in of_one:
                old, new = (
                    styled.text(shortened(change.old, 80), "strike $muted"),
                    styled.text(shortened(change.new, 160)),
                )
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
