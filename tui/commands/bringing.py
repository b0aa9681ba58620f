"""Bringing papers in, from files and from the web."""

from __future__ import annotations

import asyncio
import os
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from shortlist.errors import ShortlistError
from shortlist.model import ImportReport
from shortlist.seeds import SAMPLES
from shortlist.text.controls import one_line
from shortlist.text.links import typed_references
from shortlist.text.wording import counted, shortened
from shortlist.tui.commands.group import Group
from shortlist.tui.completing import complete_path, typed_path
from shortlist.tui.screens.prompt import Prompt

if TYPE_CHECKING:
    from shortlist.importers.pipeline import Options
    from shortlist.online.client import Online

_QUICK_SECONDS = 1.5  # keys wait this long for an import, so that a small one is there for the next key
_SKIPS_SHOWN = 4


class Bringing(Group):
    @property
    def _online(self) -> Online:
        return self.library.online(self.main.config.services)

    async def _bring(self, doing: str, work: Callable[[Options], ImportReport], credit: str = "") -> None:
        jobs = self.main.jobs

        def run() -> ImportReport:
            from shortlist.importers.pipeline import Options

            return work(Options(progress=jobs.progress, cancelled=jobs.cancelled))

        async def done(report: ImportReport) -> None:
            summary = f"{'Cancelled: ' * report.cancelled}{report.summary}"
            self.say(summary, undoable=bool(report.added or report.merged))
            lines = [f"{Path(s.file).name}, {s.where}: {s.reason}" for s in report.skipped[:_SKIPS_SHOWN]]
            if (more := len(report.skipped) - _SKIPS_SHOWN) > 0:
                lines.append(f"…and {more:,} more skipped")
            if message := "\n".join(shortened(one_line(line), 200) for line in [*lines, credit] if line):
                self.main.notify(
                    message, title=summary, severity="warning" if lines else "information", markup=False, timeout=12
                )

        with suppress(TimeoutError):
            await asyncio.wait_for(jobs.start(doing, run, done).wait(), _QUICK_SECONDS)
            await self.main.tab.settled()

    async def _import(self, paths: Sequence[Path]) -> None:
        await self._bring(
            "Importing",
            lambda options: self.library.import_files(paths, progress=options.progress, cancelled=options.cancelled),
        )

    async def do_samples(self) -> None:
        await self._import(SAMPLES)

    async def do_import(self) -> None:
        async def exists(text: str) -> None:
            if not text or not os.path.exists(typed_path(text)):  # noqa: PTH110 (unlike Path's, it never raises)
                raise ShortlistError(
                    f"There is no file or folder {text}. Tab completes a path." if text else "Type a path."
                )

        about = "A file or a folder: BibTeX, RIS, CSV, xlsx, JSON, MEDLINE, plain-text abstracts and more."
        if text := await self.ask(
            Prompt("Import", "", "~/Downloads/papers.bib", about=about, complete=complete_path, submit=exists)
        ):
            await self._import([typed_path(text).absolute()])

    async def do_get(self) -> None:
        def conference(text: str) -> tuple[str, int]:
            if not (found := re.fullmatch(r"(.+?)\s*(\d{4})", text)):
                raise ShortlistError("Give a venue and a year, such as icml 2025.")
            return found[1], int(found[2])

        async def check(text: str) -> None:
            conference(text)

        online = self._online
        if text := await self.ask(Prompt("Download a conference", "", "icml 2025", about=online.credit, submit=check)):
            await self._bring(
                f"Downloading {text}", lambda options: online.get(*conference(text), options), online.credit
            )

    async def do_add(self) -> None:
        if text := await self.ask(Prompt("Add to the queue", "", "An arXiv id, a DOI, a link to either, or a title")):
            await self._bring(
                "Looking it up", lambda options: self._online.add(typed_references(text.split()), options)[0]
            )

    async def do_follow(self) -> None:
        online = self._online

        def follow(text: str) -> None:
            wanted = text.replace(",", " ").split()
            with self.library.store.action("change what is followed"):
                for category in set(online.follows()) - set(wanted):
                    online.unfollow(category)
                for category in wanted:
                    online.follow(category)

        prompt = Prompt(
            "Follow arXiv categories",
            " ".join(online.follows()),
            "cs.LG stat.ML",
            submit=lambda text: self.write(follow, text),
        )
        if await self.ask(prompt) is not None:
            self.say(f"Following {', '.join(online.follows()) or 'nothing'}")

    async def do_fetch(self) -> None:
        if not self._online.follows():
            await self.do_follow()
        if self._online.follows():
            await self._bring("Asking arXiv", self._online.fetch)

    async def do_pdf(self) -> None:
        ids, jobs, online = self.targets, self.main.jobs, self._online

        def download() -> list[ShortlistError]:
            failures = []
            for paper in ids:
                try:
                    if not jobs.cancelled():
                        online.pdf(paper, jobs.progress_or_stop)
                except ShortlistError as error:
                    failures.append(error)
            return failures

        async def done(failures: list[ShortlistError]) -> None:
            if jobs.cancelled():
                self.say("Cancelled")
            elif len(failures) < len(ids):
                downloaded = counted(len(ids) - len(failures), "PDF")
                self.say(f"Downloaded {downloaded}. Press {self.main.keymap.shown('open')} to read")
            for failure in failures[:3]:
                self.main.complain(failure)

        jobs.start("Downloading", download, done)

    async def do_cancel(self) -> None:
        if self.main.jobs.running:
            self.main.jobs.cancel()
        else:
            self.say("Nothing is running")
