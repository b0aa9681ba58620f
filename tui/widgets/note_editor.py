"""The note editor, which saves as the user types."""

from textual import events
from textual.message import Message
from textual.timer import Timer
from textual.widget import Widget
from textual.widgets import TextArea
from textual.widgets.text_area import Edit, EditResult

from shortlist.errors import ShortlistError
from shortlist.text.control_characters import printable
from shortlist.tui.backend import WorkerThread
from shortlist.tui.note_session import NoteSession
from shortlist.tui.widgets import styled

SAVE_SECONDS = 0.3  # after the first unsaved key, however long the typing goes on
_RETRY_SECONDS = 2


class NoteEditor(TextArea):
    class Done(Message):
        """The note is saved, and the user wants to leave it."""

    def __init__(self, session: NoteSession, write: WorkerThread, came_from: Widget | None) -> None:
        super().__init__(
            printable(session.opened_with), highlight_cursor_line=False, placeholder="Markdown. Saved as you type."
        )
        self.session, self._write, self.came_from = session, write, came_from
        self.failure: str | None = None
        self._timer: Timer | None = None
        self._touched = False
        self.border_title = "Note"
        self.cursor_location = self.document.end

    @property
    def unsaved(self) -> str | None:
        return self.text if self._touched and not self.session.is_saved(self.text) else None

    def unsaved_with(self, typed_ahead: str) -> str | None:
        """`unsaved`, as it would be if the keys that are still waiting had landed."""
        if not typed_ahead:
            return self.unsaved
        before = self.get_text_range((0, 0), self.cursor_location)
        return before + printable(typed_ahead) + self.text[len(before) :]

    def edit(self, edit: Edit) -> EditResult:
        edit.text = printable(edit.text)  # pasted text may hold escape sequences
        self._touched = True
        return super().edit(edit)

    def on_text_area_changed(self) -> None:
        self._save_in(SAVE_SECONDS)

    def _save_in(self, seconds: float) -> None:
        self._timer = self._timer or self.set_timer(seconds, self._save_soon)

    def _save_soon(self) -> None:
        self._timer = None
        self.run_worker(self.save(), group="save")

    async def save(self) -> bool:
        """Also takes in what others have written to the note meanwhile."""
        text = self.text
        try:
            stored = await self._write(self.session.save, text if self._touched else self.session.opened_with)
        except ShortlistError as error:
            if self.failure is None:
                self.notify(
                    f"{error} Your text stays here, and is saved as soon as it can be.",
                    severity="error",
                    markup=False,
                    timeout=10,
                )
            self.failure = str(error)
            self.border_subtitle = styled.text("not saved", "bold $error")
            self._save_in(_RETRY_SECONDS)
            return False
        self.failure = None
        self.border_subtitle = styled.text("✓ saved", "$success")
        if stored and printable(stored) != text and self.text == text:
            place = None if self.cursor_at_end_of_text else self.cursor_location
            self.load_text(printable(stored))
            self._touched, self.cursor_location = True, place or self.document.end
            self.session.shown(stored)
            self.border_title = "Note · changed elsewhere too; both texts are kept"
        return True

    async def on_key(self, event: events.Key) -> None:
        if event.key == "escape":
            event.stop()
            event.prevent_default()
            await self.leave()

    async def on_blur(self) -> None:
        if self.app.app_focus and self.screen.focused is not self:
            await self.leave()

    async def leave(self) -> None:
        if await self.may_close():
            self.post_message(self.Done())

    async def may_close(self) -> bool:
        if self.unsaved is None or await self.save():
            return True
        self.notify(f"{self.failure} Ctrl+C quits and prints your text.", severity="error", markup=False)
        self.focus()
        return False
