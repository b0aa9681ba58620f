"""The note editor, with the papers that an open [[ may go on to. Each change is in a file before it is on screen."""

from dataclasses import dataclass

from textual import events
from textual.message import Message
from textual.widget import Widget
from textual.widgets import TextArea
from textual.widgets.text_area import Edit, EditResult

from shortlist.errors import ShortlistError
from shortlist.library import Marks
from shortlist.library.records import Draft
from shortlist.system.log import logged
from shortlist.text.display import printable, shortened
from shortlist.text.line_merge import line_after
from shortlist.text.notes import quotations_in, unfinished_link
from shortlist.tui.controller import Controller
from shortlist.tui.widgets import styled
from shortlist.tui.widgets.rows import Choice, Choices

_OFFERED = 12


class LinkChoices(Choices[str]):
    def __init__(self, controller: Controller) -> None:
        super().__init__("links", "No paper matches.")
        self._controller = controller
        self.typed: str | None = None  # after the brackets; None while no link is open
        self._shown_for: str | None = None
        self.can_focus, self.always_current, self.display = False, True, False
        self.border_title = "Link to · Tab takes it"
        self.disable_messages(self.Moved, self.Chosen)

    def offer(self, typed: str | None) -> None:
        if typed != self.typed:
            self.typed, self.display = typed, typed is not None
            if typed is not None:
                self.run_worker(self.settle(), group="links")

    async def settle(self) -> None:
        """Returns once the choices are those for what has been typed."""
        if (typed := self.typed) is not None and typed != self._shown_for:
            with logged(ShortlistError):
                papers = await self._controller.run_thread(self._controller.library.searches.to_cite, typed, _OFFERED)
                if typed == self.typed != self._shown_for:
                    self._shown_for = typed
                    self.show([Choice(p.key, styled.title(p, Marks()).plain, shortened(p.key, 22)) for p in papers], 0)


class NoteEditor(TextArea):
    class Done(Message):
        """The user wants to leave the note."""

    @dataclass
    class QuotationFollowed(Message):
        line: str

    def __init__(self, draft: Draft, links: LinkChoices, *, on_a_new_line: bool = False) -> None:
        self.links = links
        text = printable(draft.text)
        on_a_new_line |= bool(quotations_in(text.rpartition("\n")[2]))  # what is typed next is no part of that
        text += "\n\n" if on_a_new_line and text.strip() and not text.endswith("\n") else ""
        super().__init__(text, highlight_cursor_line=False, placeholder="Markdown. Saved as you type.")
        self.draft = draft
        self.came_from: Widget | None = None
        self._state = ""
        self.border_title = "Note"
        self.cursor_location = self.document.end

    def edit(self, edit: Edit) -> EditResult:
        edit.text = printable(edit.text)  # pasted text may hold escape sequences
        result = super().edit(edit)
        self._keep()
        self.links.offer(self._open_link())
        return result

    def _open_link(self) -> str | None:
        row, column = self.cursor_location
        return unfinished_link(self.document.get_line(row)[:column])

    async def _complete_link(self, typed: str) -> None:
        await self.links.settle()
        if choice := self.links.current:
            row, column = self.cursor_location
            closed = 2 * self.document.get_line(row).startswith("]]", column)
            self.replace(
                f"{choice.value}]]", (row, column - len(typed)), (row, column + closed), maintain_selection_offset=False
            )

    def undo(self) -> None:
        super().undo()
        self._keep()

    def redo(self) -> None:
        super().redo()
        self._keep()

    def _keep(self) -> None:
        self.draft.write(self.text)
        if self._state in ("", "✓ saved"):
            self._show_state("saving…", "$muted")

    def _show_state(self, state: str, style: str) -> None:
        if state != self._state:
            self._state, self.border_subtitle = state, styled.text(state, style)

    def show_waiting(self, why: str) -> None:
        self._show_state(f"{why} · draft kept" if self.draft.is_on_disk else why, "bold $warning")

    def show_saved(self, saved: str, stored: str) -> None:
        """Show the outcome of `Draft.save`, with whatever others have changed in the note."""
        if stored != saved and (stored or saved.strip()):
            self.draft.take_in(saved, stored)
            self._show_merged(printable(self.draft.text))
        if not self.draft.is_saved:
            self._show_state("saving…", "$muted")
        else:
            self._show_state("✓ saved" if stored else "", "$success")

    def _show_merged(self, text: str) -> None:
        """The cursor stays in its sentence or, if that has gone, starts a paragraph of its own."""
        row, column = self.cursor_location
        line = line_after(self.text, text, row)
        self.load_text(text if line is not None or not text.strip() else text.rstrip("\n") + "\n\n")
        self.cursor_location = self.document.end if line is None else (line, column)
        self.border_title = "Note · changed elsewhere; its history has the rest"

    async def on_key(self, event: events.Key) -> None:
        if self.links.typed != self._open_link():  # the cursor has left it
            self.links.offer(None)
        if (typed := self.links.typed) is not None and event.key in ("tab", "up", "down"):
            event.stop()
            event.prevent_default()
            if event.key == "tab":
                await self._complete_link(typed)
            else:
                await self.links.settle()
                self.links.action_step(1 if event.key == "down" else -1)
        elif event.key == "ctrl+g":
            event.stop()
            self.post_message(self.QuotationFollowed(self.document.get_line(self.cursor_location[0])))
        elif event.key == "escape":
            event.stop()
            event.prevent_default()
            self.post_message(self.Done())

    def on_blur(self) -> None:
        if self.app.app_focus and self.screen.focused is not self:
            self.post_message(self.Done())
