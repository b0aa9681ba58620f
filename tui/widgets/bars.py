"""The line at the top of the screen, and the line at the bottom."""

from collections.abc import Sequence
from dataclasses import dataclass

from textual.content import Content
from textual.message import Message
from textual.timer import Timer
from textual.widget import Widget

from shortlist.frontend.actions import TABS, Action, TabName
from shortlist.text.display import counted
from shortlist.tui.widgets import styled
from shortlist.tui.widgets.rows import spread

_FLASH_SECONDS = 4


class TopBar(Widget):
    auto_links = False

    def __init__(self) -> None:
        super().__init__()
        self.active, self.queued = TABS[0], 0
        self.papers: int | None = None  # until they are counted
        self._meaning, self._sync = "", Content()

    def show_sync(self, state: Content) -> None:
        if not state.is_same(self._sync):
            self._sync = state
            self.refresh()

    def show_meaning(self, how_far: str) -> None:
        if how_far != self._meaning:
            self._meaning = how_far
            self.refresh()

    def render(self) -> Content:
        parts = [Content.styled(" shortlist ", "bold $accent"), Content(" ")]
        for name in TABS:
            label = f" {name.title()} " + (f"{self.queued:,} " if name is TabName.QUEUE and self.queued else "")
            style = "bold reverse $primary" if name == self.active else "$muted"
            parts += [Content.styled(label, style).stylize(f"@click=screen.tab('{name}')"), Content(" ")]
        left, total = Content.assemble(*parts), "" if self.papers is None else counted(self.papers)
        right = [
            each for each in (self._sync, styled.text(self._meaning, "$accent"), styled.text(total, "$muted")) if each
        ]
        while right[1:] and left.cell_length + styled.joined(right, "  ").cell_length + 3 > self.size.width:
            right.pop()
        return spread(left, styled.joined(right, "  ") + " ", self.size.width)


class KeyBar(Widget):
    """The keys that matter now. A message or a job's progress takes their place for a while."""

    auto_links = False

    @dataclass
    class Progressed(Message, bubble=False):
        doing: str
        share: float | None

    def __init__(self, cancel_key: str) -> None:
        super().__init__()
        self._cancel_key = cancel_key
        self.working = False  # a job is running; other progress fades when it stops coming
        self._fading: Timer | None = None
        self._hints: Sequence[tuple[str, str, Action | None]] = ()
        self._progress = Content()
        self._timer: Timer | None = None
        self.message = Content()

    def show_hints(self, hints: Sequence[tuple[str, str, Action | None]]) -> None:
        """Each is a key, what it does, and the action that a click runs. The last one always shows."""
        if hints != self._hints:
            self._hints = hints
            self.refresh()

    def flash(self, message: Content) -> None:
        if self._timer:
            self._timer.stop()
        self.message = message
        self._timer = self.set_timer(_FLASH_SECONDS, lambda: self.flash(Content())) if message else None
        self.refresh()

    def on_key_bar_progressed(self, event: Progressed) -> None:
        doing, share = event.doing, event.share
        if self._fading:
            self._fading.stop()
        if doing and not self.working:
            self._fading = self.set_timer(1, lambda: self.post_message(self.Progressed("", None)))
        done = round(16 * (share or 0))
        bar = Content.assemble(("━" * done, "$primary"), ("━" * (16 - done), "$line"), f" {share or 0:.0%}  ")
        self._progress = (Content() if share is None else bar) + styled.text(doing)
        self.refresh()

    def render(self) -> Content:
        width = self.size.width
        if self.message or self._progress:
            cancel = styled.keys([(self._cancel_key, "cancel")]) if self.working else Content()
            return spread(self.message or self._progress, cancel, width)
        keys = [styled.clickable(styled.keys([(key, does)]), action) for key, does, action in self._hints]
        while len(keys) > 2 and styled.joined(keys, "  ").cell_length > width:
            del keys[-2]
        return styled.joined(keys, "  ")
