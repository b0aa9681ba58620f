"""A list with a cursor, on the Line API: only the visible rows cost anything."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import ClassVar, Generic, TypeVar

from rich.segment import Segment
from rich.style import Style as RichStyle
from textual import events
from textual.binding import Binding, BindingType
from textual.content import Content, Span
from textual.message import Message
from textual.style import Style

from shortlist.tui.widgets import styled
from shortlist.tui.widgets.scroller import PAGING, Scroller

_CACHED = 400


def fitted(content: Content, width: int) -> Content:
    """`content`, cut short with an ellipsis if it is wider than `width`."""
    if content.cell_length <= width:
        return content
    if content.cell_length != len(content):  # some characters are wide; that case is ten times slower
        return content.truncate(width, ellipsis=True) if width else Content()
    text = content.plain[: width - 1] + "…" if width else ""
    return Content(text, [Span(a, min(b, width), style) for a, b, style in content.spans if a < width], width, False)


def spread(left: Content, right: Content, width: int) -> Content:
    """`left` and `right` at the two ends of one line. `left` gives way."""
    room = max(0, width - right.cell_length - (2 if right.plain else 0))
    left = fitted(left, room)
    gap = " " * (width - left.cell_length - right.cell_length)
    return Content.assemble(left, gap, right, strip_control_codes=False)


class Rows(Scroller):
    """Subclasses give `lines`, and call `set_count` when their rows change."""

    HEIGHT = 1  # lines to a row
    SHOWS_CURSOR_AT_REST = True
    auto_links = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("j,down", "step(1)"),
        Binding("k,up", "step(-1)"),
        *PAGING,
        Binding("g,home", "go(0)"),
        Binding("G,end", "go(-1)"),
        Binding("enter", "choose"),
    ]

    @dataclass
    class Moved(Message):
        rows: Rows

    @dataclass
    class Chosen(Message):
        rows: Rows

    def __init__(self, id: str | None = None, empty: str = "") -> None:
        super().__init__(id=id)
        self.cursor = 0
        self.count = 0
        self.empty = Content(empty)  # shown when there are no rows
        self.always_current = False  # show the cursor as focused while an input drives it
        self._segments = lru_cache(_CACHED)(self._styled_line)  # most lines outlast a key that changes the rows
        self._combined = lru_cache(_CACHED)(self._rich_style)
        self._drawn: dict[tuple[int, int, bool, bool], list[list[Segment]]] = {}

    def lines(self, row: int, width: int) -> list[Content]:
        raise NotImplementedError

    def set_count(self, count: int, cursor: int | None = None) -> None:
        self.count = count
        self.extent = count * self.HEIGHT
        self.show_from(self.top)
        self.redraw()
        target = self.cursor if cursor is None else cursor
        if target != self.cursor or target >= count or cursor == 0:
            self.go(target)

    def redraw(self) -> None:
        self._drawn.clear()
        self.refresh()

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._segments.cache_clear()
        self._combined.cache_clear()
        self._drawn.clear()

    def go(self, row: int) -> None:
        self.cursor = max(0, min(row, self.count - 1))
        self._reveal()
        self.post_message(self.Moved(self))

    def _reveal(self) -> None:
        top, height = self.cursor * self.HEIGHT, self.size.height
        if height:
            self.show_from(min(top, max(self.top, top + self.HEIGHT - height // self.HEIGHT * self.HEIGHT)))

    def on_resize(self) -> None:
        self._reveal()

    def action_step(self, by: int) -> None:
        self.go(self.cursor + by)

    def action_page(self, by: float) -> None:
        self.go(self.cursor + int(by * max(2, self.size.height // self.HEIGHT - 1)))

    def action_go(self, row: int) -> None:
        self.go(self.count - 1 if row < 0 else row)

    def action_choose(self) -> None:
        if 0 <= self.cursor < self.count:
            self.post_message(self.Chosen(self))

    def on_click(self, event: events.Click) -> None:
        if (offset := event.get_content_offset(self)) is not None and not self.on_bar(event):
            row = (offset.y + self.top) // self.HEIGHT
            if row < self.count:
                self.go(row)
                self.clicked(event)

    def clicked(self, event: events.Click) -> None:
        self.action_choose()

    def _rich_style(self, base: Style, styles: tuple[str | Style, ...]) -> RichStyle:
        return Style.combine([base, *map(self.parsed, styles)]).rich_style

    def _styled_line(self, text: str, spans: tuple[Span, ...], base: Style, width: int) -> list[Segment]:
        cuts = sorted({0, len(text), *(at for start, end, _ in spans for at in (start, end))})
        segments = [
            Segment(text[a:b], self._combined(base, tuple([style for start, end, style in spans if start <= a < end])))
            for a, b in pairwise(cuts)
        ]
        return Segment.adjust_line_length(segments, width, base.rich_style)

    def line(self, number: int, width: int) -> list[Segment] | None:
        if not self.count:
            lines = [Content(), *self.empty.wrap(max(1, width - 3))] if self.size.height > 3 else [self.empty]
            muted = self.base + self.parsed("$muted")
            return self._styled_line(f"  {lines[number].plain}", (), muted, width) if number < len(lines) else None
        row, part = divmod(number, self.HEIGHT)
        if row >= self.count:
            return None
        focused = self.has_focus or self.always_current
        current = row == self.cursor and (focused or self.SHOWS_CURSOR_AT_REST)
        key = (row, width, current, current and focused)
        if key not in self._drawn:
            if len(self._drawn) > _CACHED:
                self._drawn.clear()
            base = self.base + self.parsed("on $cursor" if focused else "on $resting") if current else self.base
            edge = Segment("▌" if current else " ", (base + self.parsed("$primary" if focused else "$line")).rich_style)
            self._drawn[key] = [
                [edge, *self._segments(line.plain, tuple(line.spans), base, width - 1)]
                for line in self.lines(row, max(1, width - 1))
            ]
        return self._drawn[key][part]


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
