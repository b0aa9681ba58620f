"""A list of labelled choices, for pickers and side panes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from textual.content import Content

from shortlist.tui.widgets import prose
from shortlist.tui.widgets.rows import Rows, spread


@dataclass(frozen=True, slots=True)
class Choice:
    value: str
    label: str
    detail: str = ""  # at the right, muted
    preview: str = ""


class Choices(Rows):
    def __init__(self, id: str | None = None, empty: str = "") -> None:
        super().__init__(id, empty)
        self.choices: Sequence[Choice] = ()

    def show(self, choices: Sequence[Choice], cursor: int | None = None) -> None:
        self.choices = choices
        self.set_count(len(choices), cursor)

    @property
    def current(self) -> Choice | None:
        return self.choices[self.cursor] if 0 <= self.cursor < len(self.choices) else None

    def lines(self, row: int, width: int) -> list[Content]:
        choice = self.choices[row]
        detail = prose.text(choice.detail, "$muted").truncate(max(8, width // 2), ellipsis=True)
        return [spread(prose.text(choice.label), detail, width)]
