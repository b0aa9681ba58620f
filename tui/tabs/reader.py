"""The reader, which takes the place of a tab: a paper's text, with its note beside it."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.widget import Widget

from shortlist.errors import ShortlistError
from shortlist.frontend.actions import Action, Hint, handles
from shortlist.library import Marks
from shortlist.library.records import Document, InText, Stretch
from shortlist.model import IN_QUEUE, Highlight, Paper, Position
from shortlist.system.log import logged
from shortlist.text.display import counted, shortened
from shortlist.tui.commands.finding_commands import FindingCommands
from shortlist.tui.commands.marking_commands import MarkingCommands
from shortlist.tui.commands.reading_commands import ReadingCommands
from shortlist.tui.commands.reference_commands import ReferenceCommands
from shortlist.tui.stage import Place
from shortlist.tui.tabs.tab import Tab
from shortlist.tui.widgets import styled
from shortlist.tui.widgets.paper_lines import Placed
from shortlist.tui.widgets.paper_pane import PaperPane
from shortlist.tui.widgets.text_pane import TextPane

_PLACE_SECONDS = 30  # between writes of the user's place, beside that at the end
_NOTE_SHOWN = 20_000  # the last characters


class ReaderTab(Tab):
    PLACEHOLDER = "Find in this paper"

    def build(self, state: dict[str, Any]) -> None:
        self.pane, self._note = PaperPane(), TextPane()
        self._margin, self._note.border_title = Vertical(self._note, id="margin"), "Note"
        self._reading = ReadingCommands(self.controller)
        self._finding = FindingCommands(self.controller, self.pane)
        self._references = ReferenceCommands(self.controller, self.pane)
        self.commands = [MarkingCommands(self.controller, self.pane), self._finding, self._references]
        self.bar.box.history = ()
        self._paper: Paper | None = None
        self._places: dict[tuple[str, int, str], Stretch | None] = {}
        self._stored_place, self._percent = Position(0, 0), 0

    def compose(self) -> ComposeResult:
        yield self.bar
        yield Horizontal(self.pane, self._margin, id="spread")

    def on_mount(self) -> None:
        self.set_interval(_PLACE_SECONDS, self._store_place)

    def state(self) -> dict[str, Any]:
        return {}

    def panes(self) -> list[Widget]:
        return [self.pane]

    @property
    def current(self) -> Paper | None:
        return self._paper

    @property
    def query_on_screen(self) -> str:
        return ""

    @property
    def note_frame(self) -> Widget:
        return self._margin

    def pdf_page(self, paper: Paper) -> tuple[str | None, int]:
        """That of the selection, or of a caption in sight, or else of the text a little way down."""
        pane, lines = self.pane, self.pane.in_sight
        captions = [line.position for line in lines if line.kind == "caption"]
        place = pane.selection.start if pane.selection else captions[0] if captions else lines[len(lines) // 3].position
        return pane.document.file, pane.document.page_at(place)

    def hints(self) -> Sequence[Hint]:
        if self.pane.selection:
            moves = ("j k", "sentence"), ("J K", "more, less"), ("← →", "word")
            return [
                Action.HIGHLIGHT,
                Action.COMMENT,
                Action.QUOTE,
                *moves,
                Action.UNMARK,
                Action.CITED_HERE,
                Action.BACK,
            ]
        now: list[Hint] = [Action.NEXT_MATCH] if self.pane.match else []
        if self._percent == 100 and not now:
            now.append((self.controller.keymap.shown(Action.FINISH), "mark read, open the next"))
        now += [Action.RETURN] if self.pane.jumped_from else []
        return [
            *now,
            Action.SELECT_TEXT,
            Action.NOTE,
            Action.REAL_PAGE,
            Action.OUTLINE,
            Action.ASK,
            Action.BACK,
            Action.REFERENCES,
            Action.CITED_HERE,
            Action.SEARCH,
        ]

    # Coming and going

    def arrive(self, place: Place) -> None:
        if not (reading := place.reading):
            return
        pane = self.pane
        if self._paper and (self._paper.id, pane.document.file) == (reading.paper.id, reading.document.file):
            self.pane.jumped_from.append(pane.place)
        else:
            self.leave()
            self._paper, self._places, self._finding.words = reading.paper, {}, ""
            self.bar.box.fill("")
            self.bar.tell(styled.text(""))
            pane.open(reading.document)
        is_at_a_match = bool(reading.marks)
        pane.find, pane.match = reading.marks.find, reading.start if is_at_a_match else None
        pane.go(reading.start, with_context=is_at_a_match or bool(reading.selected))
        pane.selection = reading.selected
        pane.repaint()
        self._stored_place = self._stored_place if self.pane.jumped_from else pane.place

    def last_write(self) -> Callable[[], object]:
        """The user's place counts once they have moved. A look at the references is no move."""
        pane, document = self.pane, self.pane.document
        place, percent = pane.place, self._percent
        if pane.jumped_from and document.blocks[pane.in_sight[-1].block].kind == "reference":
            place, percent = pane.jumped_from[-1], document.percent_at(pane.jumped_from[-1])
        if not self._paper or place == self._stored_place:
            return lambda: None
        self._stored_place = place
        return partial(self.library.reader.set_place, self._paper, document, place, percent)

    def _store_place(self) -> None:
        def store(write: Callable[[], object]) -> None:
            with logged(ShortlistError):  # a read-only library can still be read
                write()

        self.controller.run_write(store, self.last_write())

    def leave(self) -> None:
        self._store_place()
        self._paper = None

    @handles(Action.QUIT)
    async def _close(self) -> None:
        await self.controller.stage.go(Place(self.controller.stage.last_tab))

    @handles(Action.BACK)
    async def go_back(self) -> None:
        if self.pane.selection:
            self.pane.select(None)
        elif self.text:
            self.set_query("")
        else:
            await self._close()

    @handles(Action.FINISH)
    async def _finish(self) -> None:
        """The next is the first in the queue after this one that has a PDF."""
        paper, queue = self._reading.paper, self.library.queue()
        at = next((at for at, each in enumerate(queue) if each.id == paper.id), -1)
        following = [each for each in (*queue[at + 1 :], *queue[: max(0, at)]) if each.pdf and each.status in IN_QUEUE]
        await self.controller.write(self.library.set_status, paper, "read")
        await self._close()
        if following:
            await self._reading.read(following[0], Marks())
        aside = "" if following else ". No other queued paper has a PDF"
        self.controller.say(f"Read: “{shortened(paper.title, 30)}”{aside}", undoable=True)

    # What is shown

    def _placed(self, paper: Paper, document: Document) -> tuple[list[Placed], list[Highlight]]:
        """The highlights that have a place in this file, and those of its own that have none."""
        placed, lost, places = [], [], self._places
        for each in self.library.pdfs.highlights(paper):
            if (key := (each.text, each.page, each.before)) not in places:
                top = document.start_of_page(each.page)
                places[key] = document.place_of(each) if each.text else Stretch(top, top)
            if (stretch := places[key]) and (each.text or each.file == document.file):
                placed.append(Placed(each, stretch))
            elif each.file == document.file:
                lost.append(each)
        return placed, lost

    async def load(self) -> None:
        if not (paper := self._paper):
            return
        if self.text != self._finding.words:
            count = self._finding.find(self.text)
            self.bar.tell(styled.text(f"{count:,} found" if self.text else "", "$muted" if count else "$warning"))
        document, is_new = self.pane.document, self.pane.in_text is None
        self._paper = paper = self.library.get(paper.id)
        self._margin.set_class(bool(paper.note), "-written")
        self._note.show(styled.note(paper.note[-_NOTE_SHOWN:]))
        self._note.top = len(paper.note)
        self._show_place()
        placed, lost = await self.controller.run_thread(self._placed, paper, document)
        in_text = self.pane.in_text or await self.controller.run_thread(InText, document.blocks)
        if document is self.pane.document:
            self.pane.show_highlights(placed)
            if is_new:
                self.pane.in_text = in_text
                self.pane.repaint()
            if is_new and lost:
                key = self.controller.keymap.shown(Action.GO_TO_MARK)
                self.controller.warn(
                    f"{counted(len(lost), 'highlight')} could not be placed in this PDF. {key} lists all."
                )

    def on_paper_pane_moved(self) -> None:
        self._show_place()
        self.post_message(self.Updated())

    def _show_place(self) -> None:
        pane, document = self.pane, self.pane.document
        if not (self._paper and pane.in_sight):
            return
        self._percent = 100 if pane.is_at_end else document.percent_at(pane.in_sight[-1].position)
        facts = [
            styled.status(self._paper.status),
            styled.stars(self._paper.rating),
            styled.text("✎" if self._paper.note else "", "$accent"),
        ]
        title = styled.title(self._paper, Marks()).truncate(max(20, pane.size.width - 28), ellipsis=True)
        pane.border_title = styled.joined([title, *facts])
        place = pane.in_sight[min(2, len(pane.in_sight) - 1)].position
        where = shortened(document.section_at(place.block), 36), f"p. {document.printed_page(document.page_at(place))}"
        pane.border_subtitle = styled.text(" · ".join(filter(None, [*where, f"{self._percent}%"])))

    def on_key(self, event: events.Key) -> None:
        if event.key in ("J", "K", "shift+down", "shift+up") and self.pane.has_focus:
            event.stop()
            self.pane.extend(1 if event.key in ("J", "shift+down") else -1)

    def on_paper_pane_cited(self, event: PaperPane.Cited) -> None:
        self.controller.perform(lambda: self._references.show(event.entries))

    @handles(Action.REAL_PAGE)
    async def _real_page(self) -> None:
        paper, document = self._reading.paper, self.pane.document
        await self._reading.show_pages(paper, document.file, self.pdf_page(paper)[1], document.labels)
