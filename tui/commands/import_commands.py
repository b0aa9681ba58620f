"""Bringing papers in, from files and from the web."""

import asyncio
import os
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from shortlist.errors import ShortlistError
from shortlist.frontend.actions import Action, TabName, handles
from shortlist.frontend.config import zotero_folder
from shortlist.frontend.reports import brought_line, by_reason, doubts_line, key_line
from shortlist.library import CONFERENCE_CREDIT
from shortlist.model import ImportReport
from shortlist.seeds import SAMPLES
from shortlist.text.display import counted, one_line, shortened
from shortlist.text.metadata.links import is_web_link, typed_references
from shortlist.tui.commands.command_group import CommandGroup
from shortlist.tui.completion import complete_path, dropped_paths, typed_path
from shortlist.tui.screens.dialog import TextDialog
from shortlist.tui.screens.questions import Confirm, Prompt
from shortlist.tui.stage import Excursion, Place
from shortlist.tui.widgets import styled

_QUICK_SECONDS = 1.5  # keys wait this long for an import, so that a small one is there for the next key
_NAMED = 3  # skipped records, for each reason
_NOTICE_CHARS = 240  # a longer report opens in a dialog


class ImportCommands(CommandGroup):
    async def run_import(self, doing: str, work: Callable[..., ImportReport], credit: str = "") -> None:
        """Run `work` as a job, giving it `progress` and `cancelled`, and show its report."""
        jobs = self.controller.jobs
        run = partial(work, progress=jobs.progress, cancelled=jobs.cancelled)
        asked_at = self.controller.gate.last_key_at

        async def done(report: ImportReport) -> None:
            summary = f"Cancelled: {report.summary}" if report.cancelled else report.summary
            if report.paper_id and self.controller.gate.last_key_at == asked_at:  # else the user has gone on
                just_imported = Excursion(Action.IMPORT, "Just imported", {report.paper_id: ""})
                await self.go(Place(TabName.LIBRARY, excursion=just_imported))
            self.say(summary, undoable=bool(report.added or report.merged))
            lines = [
                *by_reason("Skipped", report.skipped, _NAMED, whole_paths=False),
                *by_reason("Warning on", report.warnings, 1, whole_paths=False),
                *map(key_line, report.keys),
            ]
            lines[:0] = filter(
                None, [doubts_line(report, self.controller.keymap.shown(Action.ATTENTION) or "The palette")]
            )
            if report.added and (back := sum(note.paper_is_back for note in self.library.notes.orphans())):
                lines.append(f"You had {counted(back, 'note')} on these papers. They need attention.")
            if sum(map(len, lines)) > _NOTICE_CHARS:
                text = styled.joined(map(styled.text, [brought_line(report), *lines[:2000], credit]), "\n")
                self.controller.perform(lambda: self.ask(TextDialog(summary, text)))
            elif said := [shortened(one_line(line), 200) for line in [brought_line(report), *lines, credit] if line]:
                self.controller.app.notify("\n".join(said), severity="warning" if lines else "information")

        with suppress(TimeoutError):
            await asyncio.wait_for(jobs.start(doing, run, done).wait(), _QUICK_SECONDS)
            await self.controller.view.settled()

    @handles({Action.SAMPLES: SAMPLES})
    async def _import_files(self, paths: Sequence[Path]) -> None:
        await self.run_import("Importing", partial(self.library.import_files, paths))

    @handles(Action.IMPORT)
    async def _import(self) -> None:
        async def exists(text: str) -> None:
            if not text or not os.path.exists(typed_path(text)):  # noqa: PTH110 (unlike Path's, it never raises)
                raise ShortlistError(
                    f"There is no file or folder {text}. Tab completes a path." if text else "Type a path."
                )

        about = "A file or a folder: PDFs, Zotero, BibTeX, RIS, EndNote, CSV, xlsx, JSON, plain text and more."
        prompt = Prompt("Import", "", "~/Downloads/papers.bib", about=about, complete=complete_path, submit=exists)
        if text := await self.ask(prompt):
            await self._import_files([typed_path(text).absolute()])

    async def import_dropped(self, text: str) -> None:
        if (links := text.split()) and all(map(is_web_link, links)):
            if await self.ask(Confirm("Add to the queue", f"Look up and queue {counted(len(links), 'link')}?")):
                await self._add_typed(text)
            return
        if not (paths := dropped_paths(text)):
            raise ShortlistError("What you pasted is not the whole path of a file or folder, so nothing is imported.")
        folder = next((path for path in paths if path.is_dir()), None)
        if not folder or await self.ask(Confirm("Import", f"Import everything in {folder}?")):
            await self._import_files(paths)

    @handles(Action.ZOTERO)
    async def _zotero(self) -> None:
        if not (folder := zotero_folder()):
            raise ShortlistError(
                "There is no ~/Zotero/zotero.sqlite. If Zotero keeps it elsewhere, import that folder."
            )
        await self._import_files([folder])

    @handles(Action.GET)
    async def _get(self) -> None:
        def conference(text: str) -> tuple[str, int]:
            if not (found := re.fullmatch(r"(.+?)\s*(\d{4})", text)):
                raise ShortlistError("Give a venue and a year, such as icml 2025.")
            return found[1], int(found[2])

        async def check(text: str) -> None:
            conference(text)

        prompt = Prompt("Download a conference", "", "icml 2025", about=CONFERENCE_CREDIT, submit=check)
        if text := await self.ask(prompt):
            download = partial(self.library.online.conference, *conference(text))
            await self.run_import(f"Downloading {text}", download, CONFERENCE_CREDIT)

    @handles(Action.ADD)
    async def _add(self) -> None:
        if text := await self.ask(Prompt("Add to the queue", "", "Links; an arXiv id, DOI, PMID or ISBN; or a title")):
            await self._add_typed(text)

    async def _add_typed(self, text: str) -> None:
        references = typed_references(text.split())
        await self.run_import("Looking it up", lambda **job: self.library.online.add(references, **job)[0])

    @handles(Action.CANCEL)
    async def _cancel(self) -> None:
        if self.controller.jobs.running:
            self.controller.jobs.cancel()
        else:
            self.say("Nothing is running")
