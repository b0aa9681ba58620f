"""A paper's files: opening, downloading, highlights, citations and upkeep."""

import re
from functools import partial

from shortlist.errors import ShortlistError
from shortlist.frontend import desktop
from shortlist.frontend.actions import Action, TabName, handles
from shortlist.frontend.reports import failure_lines
from shortlist.library.records import Downloads, Gathered
from shortlist.model import Highlight, Paper
from shortlist.text.display import counted, shortened
from shortlist.text.metadata.citations import typed_value
from shortlist.tui.commands.command_group import FAILURES_SHOWN, CommandGroup
from shortlist.tui.completion import complete_path, typed_path
from shortlist.tui.screens.dialog import TextDialog
from shortlist.tui.screens.edit import EditDialog
from shortlist.tui.screens.questions import Confirm, Picker, Prompt
from shortlist.tui.stage import Excursion, Place
from shortlist.tui.widgets import styled
from shortlist.tui.widgets.rows import Choice

_OPENED_UNASKED = 5
_CHECKED_FIELDS = ("title", "authors", "year", "venue", "doi", "arxiv_id")
_OFTEN_CITED = "cited-by:mine -status:read,dismissed"


class PdfCommands(CommandGroup):
    _came_from = TabName.LIBRARY  # to a paper's citations

    async def _offer_page(self, title: str, problem: str, paper: Paper) -> None:
        if not paper.link:
            raise ShortlistError(problem)
        if await self.ask(Confirm(title, f"{problem} Open the paper's web page?")):
            self.say(f"Opened {desktop.open_page(paper)}")

    @handles(Action.OPEN)
    async def _open(self) -> None:
        ids = self.targets
        if len(ids) > _OPENED_UNASKED and not await self.ask(Confirm("Open", f"Open all {counted(len(ids))}?")):
            return
        opened = []
        for paper in self.library.papers.get(ids):
            try:
                opened.append(self.open_in_viewer(paper, *self.controller.view.pdf_page(paper)))
            except desktop.MissingFile as error:
                await self._offer_page("Missing file", str(error), paper)
        if opened:
            self.say(f"Opened {opened[0] if len(opened) == 1 else counted(len(opened))}")

    @handles(Action.PDF)
    async def _download(self) -> None:
        ids, jobs, key = self.targets, self.controller.jobs, self.controller.keymap.shown

        async def done(report: Downloads) -> None:
            if report.cancelled:
                self.say("Cancelled")
            elif report.files:
                here = f"Downloaded {counted(report.fetched, 'PDF')}" if report.fetched else "Already downloaded"
                self.say(f"{here}. Press {key(Action.OPEN)} to open, or {key(Action.READ)} to read it here")
            failed = self.library.papers.get(report.failures)
            lines = failure_lines({paper.key: report.failures[paper.id] for paper in failed})
            for line in lines[:FAILURES_SHOWN]:
                self.controller.warn(
                    f"{line} ({key(Action.OPEN)} opens it)" if len(ids) == 1 and failed[0].link else line
                )

        jobs.start(
            "Downloading",
            partial(self.library.online.pdfs, ids, progress=jobs.progress, cancelled=jobs.cancelled),
            done,
        )

    async def _choose_highlight(self, paper: Paper, title: str) -> Highlight | None:
        if not (highlights := self.library.pdfs.highlights(paper)):
            raise ShortlistError("This paper has no highlights. Make some in the reader, or in any viewer.")
        choices = [
            Choice(h, shortened(h.text or h.comment, 200), f"p. {h.printed_page}", f"{h.text}\n{h.comment}".strip())
            for h in highlights
        ]
        return highlights[0] if len(highlights) == 1 else await self.ask(Picker(title, choices))

    @handles(Action.REMOVE_HIGHLIGHT)
    async def _remove_highlight(self) -> None:
        if chosen := await self._choose_highlight(paper := self.paper, "Remove a highlight"):
            await self.write(self.library.pdfs.remove_highlight, paper, chosen)
            self.say(f"Removed a highlight on page {chosen.printed_page}", undoable=True)

    @handles(Action.QUOTE)
    async def _quote(self) -> None:
        if chosen := await self._choose_highlight(paper := self.paper, "Quote in the note"):
            await self.write(self.library.pdfs.quote, paper, chosen)
            self.say(f"Quoted page {chosen.printed_page} in the note", undoable=True)

    @handles(Action.CITATIONS)
    async def _citations(self) -> None:
        if (excursion := self.controller.view.excursion) and excursion.action is Action.CITATIONS:
            await self.go(Place(TabName.LIBRARY, ends_excursion=True))
            await self.go(Place(self._came_from))
            return
        paper, pdfs = self.paper, self.library.pdfs
        cited, citing = await self.controller.run_ranking(lambda: (pdfs.references(paper), pdfs.citing(paper)))
        if not (remarks := {p.id: "cites it" for p in citing} | {p.id: "in its references" for p in cited}):
            raise ShortlistError("No PDF in the library cites this paper, and it has none that cites another here.")
        self._came_from = self.controller.stage.tab_name
        title = f"Citations of “{shortened(paper.title, 36)}”"
        await self.go(Place(TabName.LIBRARY, excursion=Excursion(Action.CITATIONS, title, remarks)))

    @handles(Action.OFTEN_CITED)
    async def _often_cited(self) -> None:
        if not (await self.controller.run_thread(self.library.searches.find, _OFTEN_CITED, 1)).total:
            raise ShortlistError("No unread paper here is cited by several of your PDFs yet.")
        await self.go(Place(TabName.LIBRARY, _OFTEN_CITED))

    @handles(Action.REVIEW)
    async def _review(self) -> None:
        async def correct(paper: Paper, fields: dict[str, str]) -> None:
            await self.write(self.library.edit, paper, **fields)

        pdfs = self.library.pdfs
        if not (doubts := pdfs.doubts()):
            self.say("No paper's details are in doubt")
        for number, paper in enumerate(self.library.papers.get(doubts), 1):
            page = await self.controller.run_ranking(pdfs.first_page, paper)
            dialog = EditDialog(
                f"Check {number:,} of {len(doubts):,}: {doubts[paper.id]}",
                {name: typed_value(paper, name) for name in _CHECKED_FIELDS},
                partial(correct, paper),
                beside=page or "Page 1 has no text.",
            )
            if await self.ask(dialog) is None:
                return
            await self.write(pdfs.confirm, paper)
            self.say(f"Checked {counted(number)}", undoable=True)

    @handles(Action.REFRESH)
    async def _refresh(self) -> None:
        self.refresh(self.targets)

    @handles(Action.ATTACH)
    async def _attach(self) -> None:
        paper = self.paper
        prompt = Prompt(
            "Attach a file",
            "",
            "~/Downloads/paper.pdf",
            about=paper.title,
            complete=complete_path,
            submit=lambda text: self.write(self.library.pdfs.attach, paper, typed_path(text)),
        )
        if await self.ask(prompt):
            self.say("Attached it", undoable=True)

    @handles(Action.DETACH)
    async def _detach(self) -> None:
        paper = self.paper
        if not (files := self.library.pdfs.files(paper)):
            raise ShortlistError("This paper has no file.")
        if file := await self.ask(Picker("Take off a file; it is not deleted", [Choice(each, each) for each in files])):
            await self.write(self.library.pdfs.detach, paper, file)
            self.say("Took the file off", undoable=True)

    @handles(Action.GATHER)
    async def _gather(self) -> None:
        async def done(report: Gathered) -> None:
            self.say(f"Copied {counted(report.copied, 'file')} into {report.folder}", undoable=bool(report.copied))
            if report.failures:
                lines = (styled.text(f"{path}: {why}.") for path, why in report.failures.items())
                dialog = TextDialog(f"Left {counted(len(report.failures), 'file')}", styled.joined(lines, "\n"))
                self.controller.perform(lambda: self.ask(dialog))

        jobs = self.controller.jobs
        if await self.ask(
            Confirm("Gather", "Copy every linked file into the library's own folder? Nothing is removed.")
        ):
            jobs.start("Gathering files", partial(self.library.pdfs.gather, None, jobs.progress_or_stop), done)

    @handles(Action.ANNOTATED)
    async def _write_annotated(self) -> None:
        paper, lost = self.paper, list[Highlight]()

        async def write(text: str) -> None:
            lost[:] = await self.controller.run_thread(self.library.pdfs.write_annotated, paper, typed_path(text))

        name = re.sub(r"\W", "_", paper.key)
        prompt = Prompt("Write an annotated copy", f"{name}-annotated.pdf", complete=complete_path, submit=write)
        if text := await self.ask(prompt):
            aside = f"; {len(lost):,} whose words were not found are comments" if lost else ""
            self.say(f"Wrote {typed_path(text).absolute()}{aside}")

    @handles(Action.RELINK)
    async def _relink(self) -> None:
        pdfs, jobs = self.library.pdfs, self.controller.jobs
        if not (missing := await self.controller.run_ranking(pdfs.missing)):
            self.say("No file is missing")
            return

        async def done(counts: tuple[int, int]) -> None:
            found, left = counts
            self.say(
                f"Relinked {counted(found, 'file')}" + (f"; {left:,} still missing" if left else ""),
                undoable=bool(found),
            )

        about = f"{counted(len(missing), 'file')} missing, such as {missing[0][1]}"
        if text := await self.ask(Prompt("Relink: which folder?", "", "~/Papers", about=about, complete=complete_path)):
            jobs.start("Comparing files", partial(pdfs.relink, typed_path(text), jobs.progress_or_stop), done)
