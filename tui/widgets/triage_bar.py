"""How far a triage has got, in one line."""

from textual.content import Content
from textual.widget import Widget

from shortlist.library.records import TriageProgress
from shortlist.tui.widgets import styled
from shortlist.tui.widgets.rows import spread

_HEIGHTS = "▁▂▃▄▅▆▇█"


class TriageBar(Widget):
    def __init__(self) -> None:
        super().__init__()
        self.progress = TriageProgress()
        self._invitation = Content()

    def show(self, progress: TriageProgress) -> None:
        self.progress = progress
        self.refresh()

    def invite(self, key: str | None) -> None:
        """Until there is anything to learn from, ask for interests. `key` is the one that takes them."""
        asked = ("What are you interested in? Press ", (key or "", "bold $primary"), " to say")
        self._invitation = Content.assemble(*asked).stylize_before("$accent") if key else Content()
        self.refresh()

    def render(self) -> Content:
        progress = self.progress
        done, total = len(progress.decisions), len(progress.decisions) + progress.left
        room = 20 if self.size.width > 90 else 8
        filled = round(room * done / max(total, 1))
        left = Content.assemble(
            ("━" * filled, "$primary"),
            ("━" * (room - filled), "$line"),
            f" {done:,} of {total:,}",
            (f" · {progress.kept:,} kept", "$success"),
        )
        kept, recent = progress.recently_kept
        most = max(progress.shares, default=0) or 1
        trend = styled.text("".join(_HEIGHTS[round(7 * share / most)] for share in progress.shares), "$success")
        lately = styled.text(f"{kept} of the last {recent} kept" if recent else "", "$muted")
        if progress.outlook:
            expected, coming = progress.outlook
            lately = styled.text(f"{f'about {expected}' if expected else 'few'} more in the next {coming}", "$accent")
        return spread(left, self._invitation or styled.joined([trend, lately], " "), self.size.width)
