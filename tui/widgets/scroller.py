"""A pane that scrolls its own lines.

Textual's scrolling containers lay the whole screen out again whenever their content changes height,
which is on every key here, and that cost three quarters of each key's time. Textual's own way to put a border
around each line costs a quarter of the rest.
"""

from typing import ClassVar

from rich.segment import Segment
from textual import events
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.filter import ANSIToTruecolor
from textual.geometry import Region
from textual.strip import Strip
from textual.style import Style
from textual.widget import Widget

_WHEEL = 2  # lines

PAGING = (
    Binding("pagedown,ctrl+f", "page(1)"),
    Binding("pageup,ctrl+b", "page(-1)"),
    Binding("ctrl+d", "page(0.5)"),
    Binding("ctrl+u", "page(-0.5)"),
)


class Scroller(Widget, can_focus=True):
    """Subclasses give `line` and keep `extent`. The last column is the scroll bar."""

    ALLOW_SELECT = False

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self.top = 0  # the first line in view
        self.extent = 0  # how many lines there are
        self._styles: dict[str, Style] = {}
        self._base: Style | None = None
        self._frame: dict[int, tuple[object, Strip]] = {}
        self._painted: dict[int, tuple[list[Segment], Strip]] = {}  # a line that stays the same is not encoded again

    def line(self, number: int, width: int) -> list[Segment] | None:
        """A line that is exactly `width` cells wide, or None past the end."""
        raise NotImplementedError

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._styles, self._base, self._frame = {}, None, {}

    @property
    def base(self) -> Style:
        self._base = self._base or self.visual_style
        return self._base

    def parsed(self, style: str | Style) -> Style:
        if isinstance(style, Style):
            return style
        if style not in self._styles:
            self._styles[style] = self.app.stylesheet.parse_style(style)
        return self._styles[style]

    def show_from(self, top: int) -> None:
        self.top = max(0, min(top, self.extent - self.size.height))
        self.refresh()

    def render_line(self, y: int) -> Strip:
        return Strip.blank(self.size.width, self.base.rich_style)

    def render_lines(self, crop: Region) -> list[Strip]:
        """Textual draws the border and padding, and the lines are put inside those."""
        gutter, (width, height), outer = self.styles.gutter, self.size, self.outer_size.width
        if width < 2 or not height:
            return super().render_lines(crop)
        frame = self._frame_line(gutter.top, None)
        left, right = frame.crop(0, gutter.left), frame.crop(gutter.left + width, outer)
        blank, bar = Segment(" " * (width - 1), self.base.rich_style), self._scroll_bar(height)
        filters = [each for each in self.get_line_filters() if not isinstance(each, ANSIToTruecolor)]
        strips = []
        for y in crop.line_range:
            if 0 <= (inside := y - gutter.top) < height:
                segments = [*left, *(self.line(self.top + inside, width - 1) or [blank]), bar[inside], *right]
                for each in filters:
                    segments = each.apply(segments, self.background_colors[1])
                if y not in self._painted or self._painted[y][0] != segments:
                    self._painted[y] = segments, Strip(segments, outer)
                strips.append(self._painted[y][1].crop(*crop.column_span))
            else:
                title = self.border_subtitle if y else self.border_title
                strips.append(self._frame_line(y, title).crop(*crop.column_span))
        return strips

    def _frame_line(self, y: int, title: str | None) -> Strip:
        key = self.outer_size, self.styles.border, title
        if y not in self._frame or self._frame[y][0] != key:
            self._frame[y] = key, super().render_lines(Region(0, y, self.outer_size.width, 1))[0]
        return self._frame[y][1]

    def _scroll_bar(self, height: int) -> list[Segment]:
        bar = [Segment(" ", self.base.rich_style)] * height
        if self.extent > height:
            thumb = max(1, height * height // self.extent)
            start = round(self.top * (height - thumb) / (self.extent - height))
            bar[start : start + thumb] = [Segment("┃", (self.base + self.parsed("$muted 60%")).rich_style)] * thumb
        return bar

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self._wheel(event, _WHEEL)

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self._wheel(event, -_WHEEL)

    def _wheel(self, event: events.MouseEvent, lines: int) -> None:
        if self.extent > self.size.height:
            event.stop()
            self.show_from(self.top + lines)

    def on_bar(self, event: events.MouseEvent) -> bool:
        return self.extent > self.size.height and event.get_content_offset_capture(self).x >= self.size.width - 1

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if self.on_bar(event):
            self.capture_mouse()
            self.on_mouse_move(event)

    def on_mouse_move(self, event: events.MouseEvent) -> None:
        if self.app.mouse_captured is self:
            share = event.get_content_offset_capture(self).y / max(1, self.size.height - 1)
            self.show_from(round(share * (self.extent - self.size.height)))

    def on_mouse_up(self, event: events.MouseUp) -> None:
        self.release_mouse()


class Page(VerticalScroll):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("j,down", "lines(2)"),
        Binding("k,up", "lines(-2)"),
        Binding("g", "scroll_home"),
        Binding("G", "scroll_end"),
        *PAGING,
    ]

    def action_page(self, by: float) -> None:
        self.action_lines(int(by * max(2, self.size.height - 1)))

    def action_lines(self, by: int) -> None:
        self.scroll_relative(y=by, animate=False)
