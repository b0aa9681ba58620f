"""A filter pane: the values of one field, with live counts and multiple choice."""

from collections.abc import Mapping, Sequence

from textual import events
from textual.content import Content

from shortlist.model import STATUSES
from shortlist.tui.widgets import styled
from shortlist.tui.widgets.rows import Choice, Choices, spread

_TITLES = {"is": "Show", "venue": "Venues", "year": "Years", "status": "Status", "tag": "Tags", "list": "Lists"}
_FIXED = {"is": ("mine",), "status": STATUSES}


class FacetPane(Choices[str]):
    SHOWS_CURSOR_AT_REST = False

    def __init__(self, field: str, chosen: Sequence[str]) -> None:
        super().__init__(field)
        self.field = field
        self.chosen = list(chosen)
        self.border_title = _TITLES[field]
        self.set_class(field in ("tag", "list"), "-unused")  # until it has a value to show
        self.disable_messages(self.Moved)

    def show_counts(self, counts: Mapping[str, int]) -> None:
        counts = {**counts, **{value: counts.get(value, 0) for value in self.chosen}}  # a choice can always be undone
        values = list(counts)
        if self.field in _FIXED:
            values = list(_FIXED[self.field])
        elif self.field != "venue":
            values.sort(reverse=self.field == "year")
        held = self.current.value if self.current and self.has_focus else None
        choices = [Choice(value, value, f"{counts.get(value, 0):,}") for value in values]
        if choices != self.choices or not self.empty:
            self.empty = Content("none here")
            if values:
                self.remove_class("-unused")
            self.show(choices, values.index(held) if held in values else 0)

    def toggle(self, value: str) -> None:
        self.chosen = [each for each in self.chosen if each != value] if value in self.chosen else [*self.chosen, value]
        self.redraw()

    def on_key(self, event: events.Key) -> None:
        if event.key == "space":
            event.stop()
            self.action_choose()

    def lines(self, row: int, width: int) -> list[Content]:
        choice = self.choices[row]
        chosen = choice.value in self.chosen
        name = choice.label
        if self.field == "tag" and "/" in name:
            name = f"{'  ' * name.count('/')}{name.rpartition('/')[2]}"
        style = "bold $primary" if chosen else "$muted" if choice.detail == "0" else ""
        indent = " " * (len(name) - len(name.lstrip()))
        box = ("■ ", "$primary") if chosen else ("□ ", "$muted")
        label = Content.assemble(box, indent, styled.text(name, style), strip_control_codes=False)
        return [spread(label, styled.text(choice.detail, "$muted"), width)]
