"""Wrapped text that scrolls, with links to click."""

from dataclasses import dataclass
from typing import ClassVar

from rich.segment import Segment
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip
from textual.visual import Visual

from shortlist.tui.widgets import styled
from shortlist.tui.widgets.scroller import PAGING, Scroller


class TextPane(Scroller):
    auto_links = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("j,down", "lines(2)"),
        Binding("k,up", "lines(-2)"),
        Binding("space", "page(1)"),
        *PAGING,
        Binding("g,home", "page(-1000000)"),
        Binding("G,end", "page(1000000)"),
        Binding("left", "turn(-1)"),
        Binding("right", "turn(1)"),
    ]

    @dataclass
    class Turned(Message):
        by: int

    @dataclass
    class Followed(Message):
        target: str | int  # an address, or a paper

    def __init__(self) -> None:
        super().__init__()
        self.targets: list[str | int] = []
        self._text = Content()
        self._wrapped: tuple[int, list[Strip]] | None = None

    def show(self, text: Content) -> None:
        if not text.is_same(self._text):
            self._text, self._wrapped = text, None
        self.refresh()

    def link(self, label: str, target: str | int, style: str = "underline $primary") -> Content:
        """A link to click. It goes by its number, so that no address is ever parsed as an action."""
        self.targets.append(target)
        return styled.text(label, style).stylize(f"@click=follow({len(self.targets) - 1})")

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._wrapped = None

    def render_lines(self, crop: Region) -> list[Strip]:
        width = max(1, self.size.width - 2)
        if self._wrapped is None or self._wrapped[0] != width:
            self._wrapped = width, Visual.to_strips(self, self._text, width, None, self.base, apply_selection=False)
            self.extent = len(self._wrapped[1])
        self.top = max(0, min(self.top, self.extent - self.size.height))
        return super().render_lines(crop)

    def line(self, number: int, width: int) -> list[Segment] | None:
        if self._wrapped is None or number >= self.extent:
            return None
        return Segment.adjust_line_length(list(self._wrapped[1][number]), width, self.base.rich_style)

    def action_lines(self, by: int) -> None:
        self.show_from(self.top + by)

    def action_page(self, by: float) -> None:
        self.action_lines(int(by * max(2, self.size.height - 1)))

    def action_turn(self, by: int) -> None:
        self.post_message(self.Turned(by))

    def action_follow(self, number: int) -> None:
        if number < len(self.targets):
            self.post_message(self.Followed(self.targets[number]))
