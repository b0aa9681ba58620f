"""A pane that scrolls its own lines.

Textual's scrolling containers lay the whole screen out again whenever their content changes height,
which is on every key here, and that cost three quarters of each key's time.
"""

from rich.segment import Segment
from textual import events
from textual.strip import Strip
from textual.style import Style
from textual.widget import Widget

_WHEEL = 2  # lines


class Scroller(Widget, can_focus=True):
    """Subclasses give `line` and keep `extent`. The last column is the scroll bar."""

    ALLOW_SELECT = False

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self.top = 0  # the first line in view
        self.extent = 0  # how many lines there are
        self._styles: dict[str, Style] = {}
        self._base: Style | None = None

    def line(self, number: int, width: int) -> Strip | None:
        raise NotImplementedError

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._styles, self._base = {}, None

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
        width, height = self.size
        strip = self.line(self.top + y, width - 1)
        blank = self.base.rich_style
        in_thumb = False
        if self.extent > height:
            thumb = max(1, height * height // self.extent)
            start = round(self.top * (height - thumb) / (self.extent - height))
            in_thumb = start <= y < start + thumb
        bar = Segment("┃", (self.base + self.parsed("$muted 60%")).rich_style) if in_thumb else Segment(" ", blank)
        return Strip([*(strip or [Segment(" " * (width - 1), blank)]), bar], width)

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

    def on_mouse_up(self) -> None:
        self.release_mouse()
