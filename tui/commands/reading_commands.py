"""Ways into a paper: the reader, the real page, a question, and a highlight or quotation."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from textual.app import SuspendNotSupported

from shortlist.errors import ShortlistError
from shortlist.frontend.actions import Action, TabName, handles
from shortlist.frontend.graphics.page_view import show_pages
from shortlist.library import Marks
from shortlist.library.records import Document, Stretch
from shortlist.model import Paper
from shortlist.text.display import shortened
from shortlist.text.notes import quotations_in
from shortlist.tui.commands.command_group import CommandGroup
from shortlist.tui.screens.asking import AskDialog
from shortlist.tui.screens.questions import Picker
from shortlist.tui.stage import Place, Reading
from shortlist.tui.widgets.rows import Choice

_OPENING_SECONDS = 5  # that later keys wait for the reader, since they are meant for it


class ReadingCommands(CommandGroup):
    _question = ""  # the last one

    def _require_pdf(self, paper: Paper) -> None:
        if not self.library.pdfs.files(paper):
            raise ShortlistError(
                f"This paper has no PDF. Press {self.controller.keymap.shown(Action.PDF)} to download it."
            )

    async def _open(self, prepare: Callable[[], Reading]) -> None:
        """A long PDF that is opened for the first time takes a while. If the user has gone on by then, they stay."""
        controller = self.controller
        work, asked_at = controller.run_thread(prepare), controller.gate.last_key_at
        is_quick = await controller.gate.ends_soon(work, _OPENING_SECONDS)
        if not is_quick:
            controller.gate.release()
        reading = await work
        if is_quick or controller.gate.last_key_at == asked_at:
            await self.go(Place(TabName.READER, reading=reading))
        else:
            self.say(f"“{shortened(reading.paper.title, 40)}” is ready to read")

    async def read(self, paper: Paper, marks: Marks) -> None:
        """Open a paper where the search matched its text, or else where the user stopped."""
        reader = self.library.reader

        def prepare() -> Reading:
            reader.attachment(paper)  # so that the match is found in the text as it will be shown
            match = reader.opening_match(paper, marks)
            document = reader.document(paper, match.file if match else None)
            return (
                Reading(paper, document, match.start, marks=marks)
                if match
                else Reading(paper, document, reader.place(paper, document))
            )

        self._require_pdf(paper)
        await self._open(prepare)

    @handles(Action.READ)
    async def _read(self) -> None:
        await self.read(self.paper, self.controller.view.marks)

    async def _read_at(
        self, paper: Paper, file: str | None, find: Callable[[Document], Stretch | None], page: int
    ) -> None:
        def prepare() -> Reading:
            document = self.library.reader.document(paper, file)
            found = find(document)
            if not (found or page):
                raise ShortlistError("Those words are not in this version of the PDF.")
            return Reading(paper, document, found.start if found else document.start_of_page(page), found)

        await self._open(prepare)

    async def go_to_quotation(self, line: str) -> None:
        if not (found := quotations_in(line)):
            raise ShortlistError("The cursor is on no quotation from the PDF. One ends in its page, such as (p. 3).")
        text, label = found[0]
        await self._read_at(
            self.paper, None, lambda document: document.find(text, document.page_printed_as(label) or 1), 0
        )

    @handles(Action.GO_TO_MARK)
    async def _go_to_mark(self) -> None:
        paper = self.paper
        highlights = self.library.pdfs.highlights(paper)
        quoted = [
            line
            for line in paper.note.split("\n")
            for text, _ in quotations_in(line)
            if all(text != h.text for h in highlights)
        ]
        choices: list[Choice[int | str]] = [
            Choice(at, shortened(h.text or h.comment, 200), f"p. {h.printed_page}", f"{h.text}\n{h.comment}".strip())
            for at, h in enumerate(highlights)
        ]
        choices += [Choice(line, shortened(line, 200), "in the note", line) for line in quoted]
        if not choices:
            raise ShortlistError("This paper has no highlights, and its note quotes nothing.")
        chosen = choices[0].value if len(choices) == 1 else await self.ask(Picker("Go to", choices))
        if isinstance(chosen, str):
            await self.go_to_quotation(chosen)
        elif chosen is not None:
            mark = highlights[chosen]
            await self._read_at(
                paper, mark.file or None, lambda text: text.place_of(mark), 0 if mark.text else mark.page
            )

    @handles(Action.ASK)
    async def _ask(self) -> None:
        view, tab = self.controller.view, self.controller.stage.tab_name
        here = {"this paper": [view.current.id]} if view.current and view.current.pdf else {}
        scopes: dict[str, Sequence[int] | None] = dict(here) if tab is TabName.READER else {}
        if tab is TabName.LISTS and view.list_name:
            scopes["this list"] = [paper.id for paper in self.library.lists.papers(view.list_name)]
        dialog = AskDialog(self.controller, scopes | {"all your papers": None} | here, self._question)
        passage, self._question = await self.ask(dialog), dialog.question
        if passage:
            paper = self.library.get(passage.paper_id)
            await self._read_at(paper, passage.file, lambda text: text.find(passage.text, passage.page), passage.page)

    async def show_pages(self, paper: Paper, file: str, page: int, labels: Sequence[str] = ()) -> None:
        await self.controller.run_thread(self.library.reader.openable, paper, file)
        outcome: int | ShortlistError | None = None
        with suppress(SuspendNotSupported), self.controller.app.suspend():
            try:
                outcome = show_pages(self.library, file, page, labels)
            except ShortlistError as error:
                outcome = error  # raised here, it would leave the app suspended
        if isinstance(outcome, ShortlistError):
            raise outcome
        if outcome is None:
            self.open_in_viewer(paper, file, page)
            self.say("This terminal shows no pictures, so the PDF opens in your viewer")

    @handles(Action.REAL_PAGE)
    async def _real_page(self) -> None:
        self._require_pdf(paper := self.paper)
        file, page = self.controller.view.pdf_page(paper)
        await self.show_pages(paper, file or paper.pdf or self.library.pdfs.files(paper)[0], page)
