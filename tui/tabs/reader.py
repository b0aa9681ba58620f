"""The reader, which takes the place of a tab: a paper's text, with its note beside it."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain
from typing import Any

from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.widget import Widget

from shortlist.errors import ShortlistError
from shortlist.frontend.actions import Action, Hint, handles
from shortlist.library import Marks
from shortlist.library.records import Document, InText, Reference, Stretch
from shortlist.model import IN_QUEUE, Highlight, Paper, Position
from shortlist.system.log import logged
from shortlist.text.display import counted, shortened
from shortlist.tui.commands.marking_commands import MarkingCommands
from shortlist.tui.commands.reading_commands import ReadingCommands
from shortlist.tui.screens.questions import Picker
from shortlist.tui.screens.references import ReferencesDialog
from shortlist.tui.stage import Place
from shortlist.tui.tabs.tab import Tab
from shortlist.tui.widgets import styled
from shortlist.tui.widgets.paper_lines import Placed
from shortlist.tui.widgets.paper_pane import PaperPane
from shortlist.tui.widgets.rows import Choice
from shortlist.tui.widgets.text_pane import TextPane

_PLACE_SECONDS = 30  # between writes of the user's place, beside that at the end
_NOTE_SHOWN = 20_000  # the last characters


class ReaderTab(Tab):
    PLACEHOLDER = "Find in this paper"

    def build(self, state: dict[str, Any]) -> None:
        self.pane, self._note = PaperPane(), TextPane()
        self._margin, self._note.border_title = Vertical(self._note, id="margin"), "Note"
        self._reading = ReadingCommands(self.controller)
        self.commands = [MarkingCommands(self.controller, self.pane)]
        self.bar.box.history = ()
        self._paper: Paper | None = None
        self._places: dict[tuple[str, int, str], Stretch | None] = {}
        self._jumped_from: list[Position] = []
        self._stored_place, self._found_for, self._percent = Position(0, 0), "", 0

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
        now += [Action.RETURN] if self._jumped_from else []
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
            self._jumped_from.append(pane.place)
        else:
            self.leave()
            self._paper, self._places, self._jumped_from, self._found_for = reading.paper, {}, [], ""
            self.bar.box.fill("")
            self.bar.tell(styled.text(""))
            pane.open(reading.document)
        is_at_a_match = bool(reading.marks)
        pane.find, pane.match = reading.marks.find, reading.start if is_at_a_match else None
        pane.go(reading.start, with_context=is_at_a_match or bool(reading.selected))
        pane.selection = reading.selected
        pane.repaint()
        self._stored_place = self._stored_place if self._jumped_from else pane.place

    def last_write(self) -> Callable[[], object]:
        """The user's place counts once they have moved. A look at the references is no move."""
        document, place = self.pane.document, self.pane.place
        is_aside = self._jumped_from and document.blocks[self.pane.in_sight[-1].block].kind == "reference"
        place, percent = (
            (self._jumped_from[-1], document.percent_at(self._jumped_from[-1])) if is_aside else (place, self._percent)
        )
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
        if self.text != self._found_for:
            self._find_again()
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
            styled.text("✎" * bool(self._paper.note), "$accent"),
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

    # Getting about

    def _jump(self, place: Position, *, with_context: bool = False) -> None:
        self._jumped_from.append(self.pane.place)
        self.pane.select(None)
        self.pane.go(place, with_context=with_context)

    def on_paper_pane_jumped(self, event: PaperPane.Jumped) -> None:
        self._jump(event.place)

    @handles(Action.RETURN)
    async def _come_back(self) -> None:
        if self._jumped_from:
            self.pane.select(None)
            self.pane.go(self._jumped_from.pop())

    def _find_again(self) -> None:
        pane, is_first, self._found_for = self.pane, not self._found_for, self.text
        wanted = re.compile(r"\s+".join(map(re.escape, self.text.split())) or "(?!)", re.IGNORECASE)
        pane.find, pane.match = lambda text: [found.span() for found in wanted.finditer(text)], None
        self._jumped_from += [pane.place] if is_first else []
        count = sum(len(wanted.findall(block.text)) for block in pane.document.blocks)
        self.bar.tell(styled.text(f"{count:,} found" if self.text else "", "$muted" if count else "$warning"))
        pane.repaint()
        with suppress(ShortlistError):
            self._go_to_match(1)

    def _go_to_match(self, by: int) -> None:
        """The next or the previous, round the ends of the paper."""
        pane, blocks = self.pane, self.pane.document.blocks
        here = (
            pane.match
            if pane.match and pane.is_in_sight(pane.match)
            else pane.place._replace(offset=pane.place.offset - 1)
        )

        def matches(number: int) -> list[Position]:
            return [Position(number, start) for start, _ in pane.find(blocks[number].text)][::by]

        rest = (each for each in matches(here.block) if (each.offset - here.offset) * by > 0)
        others = (
            each for step in range(1, len(blocks) + 1) for each in matches((here.block + step * by) % len(blocks))
        )
        if not (found := next(chain(rest, others), None)):
            raise ShortlistError(
                f"Nothing found. Press {self.controller.keymap.shown(Action.SEARCH)} to look for other words."
            )
        pane.match = found
        if not pane.is_in_sight(found):
            pane.go(found, with_context=True)
        pane.repaint()

    @handles({Action.NEXT_MATCH: 1, Action.PREVIOUS_MATCH: -1})
    async def _next_match(self, by: int) -> None:
        self._go_to_match(by)

    @handles(Action.OUTLINE)
    async def _outline(self) -> None:
        document = self.pane.document
        headings = [(number, document.blocks[number]) for number in document.outline]
        choices = [Choice(n, "· " * (h.level - 1) + h.text, f"p. {document.printed_page(h.page)}") for n, h in headings]
        pages = [Choice(-n, f"Page {label}") for n, label in enumerate(document.labels, 1)]
        here = sum(number <= self.pane.place.block for number in document.outline) - 1
        if (
            chosen := await self.controller.ask(Picker("Go to a section or a page", choices + pages, cursor=here))
        ) is not None:
            self._jump(Position(chosen, 0) if chosen >= 0 else document.start_of_page(-chosen))

    @handles(Action.REAL_PAGE)
    async def _real_page(self) -> None:
        paper, document = self._reading.paper, self.pane.document
        _, page = self.pdf_page(paper)
        self._reading.show_pages(paper, document.file, page, document.labels)

    # References

    @handles(Action.REFERENCES)
    async def _references(self) -> None:
        await self._show_references(None)

    @handles(Action.CITED_HERE)
    async def _cited_here(self) -> None:
        pane = self.pane
        start, end = pane.selection or (pane.place, pane.in_sight[-1].position)
        found = (
            (Position(n, a), entries) for n in range(start.block, end.block + 1) for a, _, entries in pane.citations(n)
        )
        if not (cited := [entry for place, entries in found if start <= place <= end for entry in entries]):
            raise ShortlistError(
                f"Nothing is cited here. {self.controller.keymap.shown(Action.REFERENCES)} lists all references."
            )
        await self._show_references(cited)

    def on_paper_pane_cited(self, event: PaperPane.Cited) -> None:
        self.controller.perform(lambda: self._show_references(event.entries))

    async def _show_references(self, cited: Sequence[Reference] | None) -> None:
        """The list opens again after each addition, with the cursor where it was."""
        controller, paper, cursor = self.controller, self._reading.paper, 0
        while True:
            every = {
                each.block: each
                for each in await controller.run_thread(self.library.reader.references, paper, self.pane.document)
            }
            if not (
                entries := list(every.values())
                if cited is None
                else [every[n] for n in dict.fromkeys(e.block for e in cited)]
            ):
                raise ShortlistError("No list of references was found in this PDF.")
            held = sum(bool(each.paper) for each in entries)
            title = f"{'Cited here' if cited else 'References'}: you have {held:,} of {len(entries):,}"
            if not (answer := await controller.ask(ReferencesDialog(title, entries, cursor))):
                return
            verb, entry = answer
            if verb == "go":
                self._show_entry(entry)
                return
            cursor = entries.index(entry)
            added = await controller.gate.release_if_slow(
                controller.run_thread(self.library.online.add_reference, entry)
            )
            controller.say(f"Queued “{shortened(added.title, 50)}”", undoable=True)

    def _show_entry(self, entry: Reference) -> None:
        self._jump(Position(entry.block, 0), with_context=True)
        self.pane.find, self.pane.match = lambda text: [(0, len(text))] if text == entry.text else [], None
        self.pane.repaint()
