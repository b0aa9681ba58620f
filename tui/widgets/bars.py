"""The line at the top of the screen, and the lines at the bottom."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from textual.content import Content
from textual.message import Message
from textual.timer import Timer
from textual.widget import Widget
from textual.widgets import Static

from shortlist.frontend.actions import TABS, Action, TabName
from shortlist.tui.stage import Progressed, Status
from shortlist.tui.widgets import styled
from shortlist.tui.widgets.rows import spread

_FLASH_SECONDS = 4
_NOTICE_SECONDS = 12


class TopBar(Widget):
    auto_links = False

    def __init__(self, key_of: Callable[[Action], str]) -> None:
        super().__init__()
        self._key_of, self._active, self._status = key_of, TABS[0], Status()

    def show(self, active: TabName, status: Status) -> None:
        self._active, self._status = active, status
        self.refresh()

    def _count(self, action: Action, text: str, style: str) -> Content:
        key = styled.text(self._key_of(action), "bold $primary")
        return styled.clickable(styled.joined([key, styled.text(text, style)], " "), action)

    def render(self) -> Content:
        status, parts = self._status, [Content.styled(" shortlist ", "bold $accent")]
        for name in TABS:
            label = f" {name.title()} " + (f"{status.queued:,} " if name is TabName.QUEUE and status.queued else "")
            style = "bold reverse $primary" if name == self._active else "$muted"
            parts.append(Content.styled(label, style).stylize(f"@click=screen.tab('{name}')"))
        new, concerns = status.inbox.new if status.inbox else 0, sum(each.count for each in status.concerns)
        sync = styled.clickable(
            styled.text(status.sync, "$warning" if status.has_sync_failed else "$muted"), Action.SYNC
        )
        right = [sync] if status.has_sync_failed else []
        right += [self._count(Action.NEWS, f"inbox {new:,}", "$accent")] if new else []
        right += [self._count(Action.ATTENTION, f"attention {concerns:,}", "$warning")] if concerns else []
        right += filter(None, [styled.text(status.meaning, "$accent"), None if status.has_sync_failed else sync])
        left = Content.assemble(*parts)
        while right[1:] and left.cell_length + styled.joined(right, "  ").cell_length + 3 > self.size.width:
            right.pop()
        return spread(left, styled.joined(right, "  ") + " ", self.size.width)


class Notices(Static):
    """Warnings and errors, in rows of their own. They go after a while on the screen, or at Esc or a click."""

    @dataclass
    class Added(Message, bubble=False):
        text: str
        severity: str

    def __init__(self) -> None:
        super().__init__(markup=False)
        self.display, self._lines = False, dict[str, Content]()
        self._timer: Timer | None = None

    def on_notices_added(self, event: Added) -> None:
        style = {"error": "$error", "warning": "$warning"}.get(event.severity, "$foreground")
        lines = {line: styled.text(line, style) for line in event.text.splitlines()}
        self._lines = lines | {line: shown for line, shown in self._lines.items() if line not in lines}
        self.update(styled.joined(self._lines.values(), "\n"))
        self.display = True
        if self._timer:
            self._timer.stop()
        self._timer = self.set_interval(_NOTICE_SECONDS, self._expire)

    def _expire(self) -> None:
        if self.screen.is_active:  # else a dialog hides them
            self.clear()

    def clear(self) -> None:
        if self._timer:
            self._timer.stop()
            self.display, self._lines, self._timer = False, {}, None

    def on_click(self) -> None:
        self.clear()


class KeyBar(Widget):
    """The keys that matter now. A message or a job's progress takes their place for a while."""

    auto_links = False

    def __init__(self, cancel_key: str) -> None:
        super().__init__()
        self._cancel_key = cancel_key
        self._can_be_cancelled = False  # other progress fades when it stops coming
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
        if not (message or self.message):
            return
        if self._timer:
            self._timer.stop()
        self.message = message
        self._timer = self.set_timer(_FLASH_SECONDS, lambda: self.flash(Content())) if message else None
        self.refresh()

    def stop_flashing(self, text: str) -> None:
        if self.message.plain == text:
            self.flash(Content())

    def show_progress(self, event: Progressed) -> None:
        doing, share, self._can_be_cancelled = event.doing, event.share, event.can_be_cancelled
        if self._fading:
            self._fading.stop()
        if doing and not self._can_be_cancelled:
            self._fading = self.set_timer(1, lambda: self.show_progress(Progressed("", None)))
        done = round(16 * (share or 0))
        bar = Content.assemble(("━" * done, "$primary"), ("━" * (16 - done), "$line"), f" {share or 0:.0%}  ")
        self._progress = (Content() if share is None else bar) + styled.text(doing)
        self.refresh()

    def render(self) -> Content:
        width = self.size.width
        if self.message or self._progress:
            cancel = styled.keys([(self._cancel_key, "cancel")]) if self._can_be_cancelled else Content()
            return spread(self.message or self._progress, cancel, width)
        keys = [styled.clickable(styled.keys([(key, does)]), action) for key, does, action in self._hints]
        while len(keys) > 2 and styled.joined(keys, "  ").cell_length > width:
            del keys[-2]
        return styled.joined(keys, "  ")
