"""A small form: each row is a setting with a few values, all in sight."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.message import Message

from shortlist.tui.widgets.rows import Rows

_NAME_WIDTH = 10


class Switches(Rows):
    SHOWS_CURSOR_AT_REST = False
    BINDINGS: ClassVar[list[BindingType]] = [Binding("right,l,space", "turn(1)"), Binding("left,h", "turn(-1)")]

    class Changed(Message):
        pass

    class Left(Message):
        """The user went up from the first row."""

    def __init__(self, settings: Mapping[str, Sequence[str]]) -> None:
        super().__init__()
        self._settings = list(settings.items())
        self.chosen = {name: values[0] for name, values in settings.items()}
        self.styles.height = len(settings)
        self.set_count(len(settings))

    def start_from(self, chosen: Mapping[str, str]) -> None:
        """Before it is shown. What is not one of its settings and values is passed over."""
        self.chosen |= {name: chosen[name] for name, values in self._settings if chosen.get(name) in values}

    def choose(self, name: str, value: str) -> None:
        if self.chosen[name] != value:
            self.chosen[name] = value
            self.redraw()
            self.post_message(self.Changed())

    def action_step(self, by: int) -> None:
        if self.cursor + by < 0:
            self.post_message(self.Left())
        super().action_step(by)

    def action_turn(self, by: int) -> None:
        name, values = self._settings[self.cursor]
        self.choose(name, values[(values.index(self.chosen[name]) + by) % len(values)])

    def _in_sight(self, row: int, width: int) -> Sequence[str]:
        """As many whole values as fit, from the first one that leaves room for the chosen one."""
        name, values = self._settings[row]
        chosen = values.index(self.chosen[name])

        def fits(start: int, end: int) -> bool:
            return sum(len(value) + 2 for value in values[start:end]) < width - _NAME_WIDTH

        first = next((at for at in range(chosen) if fits(at, chosen + 1)), chosen)
        return values[
            first : max((at for at in range(chosen + 2, len(values) + 1) if fits(first, at)), default=chosen + 1)
        ]

    def clicked(self, event: events.Click) -> None:
        x = event.x - _NAME_WIDTH - 1
        for value in self._in_sight(self.cursor, self.size.width - 2):
            if 0 <= x < len(value) + 2:
                self.choose(self._settings[self.cursor][0], value)
            x -= len(value) + 2

    def lines(self, row: int, width: int) -> list[Content]:
        (name, values), shown = self._settings[row], self._in_sight(row, width)
        label = f"{name:<{_NAME_WIDTH - 1}}{' ' if shown[0] == values[0] else '‹'}"
        parts = ((f" {v} ", "bold reverse $primary" if v == self.chosen[name] else "$muted") for v in shown)
        return [Content.assemble((label, "$muted"), *parts, ("" if shown[-1] == values[-1] else "›", "$muted"))]
