"""A one-line input that takes pasted text of several lines, and never a control character."""

from textual import events
from textual.widgets import Input

from shortlist.text.control_characters import one_line, printable


class LineInput(Input):
    def __init__(self, value: str = "", placeholder: str = "", *, id: str | None = None, select: bool = False) -> None:
        super().__init__(printable(value).replace("\n", " "), placeholder, id=id, compact=True, select_on_focus=select)
        self.cursor_blink = False

    @property
    def content_width(self) -> int:
        """At least the box's own width, because each change of it lays the whole screen out again."""
        return max(super().content_width, self.size.width)

    def on_paste(self, event: events.Paste) -> None:
        event.stop()
        event.prevent_default()
        self.replace(one_line(event.text), *self.selection)

    def fill(self, value: str) -> None:
        self.value = printable(value)
        self.cursor_position = len(self.value)
