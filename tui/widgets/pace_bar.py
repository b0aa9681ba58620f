"""How far a triage has got, in one line."""

from __future__ import annotations

from textual.content import Content
from textual.widget import Widget

from shortlist.suggest.pace import Pace
from shortlist.tui.widgets import prose
from shortlist.tui.widgets.rows import spread

_HEIGHTS = "▁▂▃▄▅▆▇█"


class PaceBar(Widget):
    def __init__(self) -> None:
        super().__init__()
        self.pace = Pace()
        self._invitation = Content()

    def show(self, pace: Pace) -> None:
        self.pace = pace
        self.refresh()

    def invite(self, key: str | None) -> None:
        """Until there is anything to learn from, ask for interests. `key` is the one that takes them."""
        asked = ("What are you interested in? Press ", (key or "", "bold $primary"), " to say")
        self._invitation = Content.assemble(*asked).stylize_before("$accent") if key else Content()
        self.refresh()

    def render(self) -> Content:
        pace = self.pace
        done, total = len(pace.decisions), len(pace.decisions) + pace.left
        room = 20 if self.size.width > 90 else 8
        filled = round(room * done / max(total, 1))
        left = Content.assemble(
            ("━" * filled, "$primary"),
            ("━" * (room - filled), "$line"),
            f" {done:,} of {total:,}",
            (f" · {pace.kept:,} kept", "$success"),
        )
        kept, recent = pace.recently_kept
        most = max(pace.shares, default=0) or 1
        trend = prose.text("".join(_HEIGHTS[round(7 * share / most)] for share in pace.shares), "$success")
        lately = (
            prose.text("a good place to stop", "bold $accent")
            if pace.has_dried_up
            else prose.text(f"{kept} of the last {recent} kept" * bool(recent), "$muted")
        )
        return spread(left, self._invitation or prose.joined([trend, lately], " "), self.size.width)
