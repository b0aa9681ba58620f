"""A list of labelled choices, for pickers and side panes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from textual.content import Content

from shortlist.tui.widgets import styled
from shortlist.tui.widgets.rows import Rows, spread

T = TypeVar("T", covariant=True)


@dataclass(frozen=True)
class Choice(Generic[T]):
    value: T
    label: str
    detail: str = ""  # at the right, muted
    preview: str = ""


class Choices(Rows, Generic[T]):
    def __init__(self, id: str | None = None, empty: str = "") -> None:
        super().__init__(id, empty)
        self.choices: Sequence[Choice[T]] = ()

    def show(self, choices: Sequence[Choice[T]], cursor: int | None = None) -> None:
        self.choices = choices
        self.set_count(len(choices), cursor)

    @property
    def current(self) -> Choice[T] | None:
        return self.choices[self.cursor] if 0 <= self.cursor < len(self.choices) else None

    def lines(self, row: int, width: int) -> list[Content]:
        choice = self.choices[row]
        detail = styled.text(choice.detail, "$muted").truncate(max(8, width // 2), ellipsis=True)
        return [spread(styled.text(choice.label), detail, width)]
