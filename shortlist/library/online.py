"""Conferences, single papers, PDFs and followed sources, from the web."""

from collections.abc import Callable
from contextlib import closing
from copy import deepcopy
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from shortlist.db.store import Store
from shortlist.errors import ShortlistError
from shortlist.importers.options import ImportOptions
from shortlist.importers.record import Record
from shortlist.library.group import Group, public_calls
from shortlist.library.parts import Parts
from shortlist.library.searches import Searches, strictly_parsed
from shortlist.model import ImportReport, Paper, Progress, Skipped
from shortlist.online import adding, conferences, downloads, fetching, follows, refreshing
from shortlist.online.http_client import Cancelled, HttpClient
from shortlist.online.openalex import OpenAlex
from shortlist.online.rate_limits import RateLimiter
from shortlist.online.reports import Downloads, Refresh
from shortlist.online.services import OPENALEX_KEY
from shortlist.pdf.bibliography import Reference
from shortlist.record.description import Change
from shortlist.search.completion import unknown_filter
from shortlist.system.arguments import PaperRef, PaperRefs, Texts, texts
from shortlist.text.display import one_line

Cancel = Callable[[], bool] | None


@public_calls
class Online(Group):
    """Each call downloads first, so that no lock is held while it waits."""

    def __init__(self, parts: Parts) -> None:
        super().__init__(parts)
        self._urls = parts.service_urls
        self._web = partial(HttpClient, RateLimiter(parts.store), openalex_key=self._urls.get(OPENALEX_KEY, ""))

    def conference(
        self,
        venue: str,
        year: int,
        *,
        tags: Texts = (),
        include_rejected: bool = False,
        progress: Progress | None = None,
        cancelled: Cancel = None,
    ) -> ImportReport:
        """Download and import a whole conference from Paper Copilot."""
        options = ImportOptions(
            tags=texts("tags", tags), include_rejected=include_rejected, progress=progress, cancelled=cancelled
        )
        with self._parts.importing(options) as running:
            try:
                with self._web(progress, cancelled) as web:
                    source = conferences.download(web, self._urls, venue, year)
            except Cancelled:
                return ImportReport(cancelled=True)
            running.source(source)
            report = running.finish()
        if running.ids and not any(paper.abstract for paper in self._store.papers.get(running.ids)):
            reason = "this list has no abstracts, so search and triage go by titles alone"
            report.warnings.append(Skipped(source.name, "whole file", reason))
        return report

    def add(
        self, references: Texts, *, tags: Texts = (), progress: Progress | None = None, cancelled: Cancel = None
    ) -> tuple[ImportReport, list[Paper]]:
        """Import and queue papers by link, arXiv id, DOI, PMID, ISBN or title. Returns the report and the papers."""
        options = ImportOptions(tags=texts("tags", tags), include_removed=True, progress=progress, cancelled=cancelled)
        try:
            with self._parts.importing(options) as running, self._web(progress, cancelled) as web:
                ids = adding.add(self._store, web, self._urls, running, texts("references", references), options.tags)
        except Cancelled:
            return ImportReport(cancelled=True), []
        self._parts.follow_pdfs(ids)
        return running.report, self._store.papers.get(ids)

    def add_reference(
        self, reference: Reference, *, progress: Progress | None = None, cancelled: Cancel = None
    ) -> Paper:
        """Queue an entry of a reference list: by its id, or as Crossref has it, or else with its title and year."""
        options = ImportOptions(include_removed=True, progress=progress, cancelled=cancelled)
        try:
            with self._parts.importing(options) as running, self._web(progress, cancelled) as web:
                return self._store.papers.one(adding.add_entry(self._store, web, self._urls, running, reference))
        except Cancelled as error:
            raise ShortlistError("Cancelled.") from error

    def pdf(self, paper: PaperRef, progress: Progress | None = None) -> Path:
        """The paper's PDF on this machine, downloaded unless it is here already."""
        report = self.pdfs([paper], progress=progress)
        for failure in report.failures.values():
            raise ShortlistError(failure)
        return report.files[self._id(paper)]

    def pdfs(self, papers: PaperRefs, *, progress: Progress | None = None, cancelled: Cancel = None) -> Downloads:
        """Download the PDFs that these papers lack, as one step to undo."""
        with self._web(progress, cancelled) as web:
            report = downloads.download(self._store, web, self._urls, self._store.papers.require(papers))
        self._parts.follow_pdfs(report.files)
        return report

    def look_up(
        self, papers: PaperRefs | None = None, *, progress: Progress | None = None, cancelled: Cancel = None
    ) -> Refresh:
        """What doi.org, arXiv and Crossref would change in these papers; by default, in the user's."""
        ids = sorted(self._store.reads.mine()) if papers is None else self._store.papers.require(papers)
        with self._web(None, cancelled) as web:
            return refreshing.look_up(self._store, web, self._urls, ids, progress)

    def apply(self, refresh: Refresh) -> list[Change]:
        """Store what `look_up` found, as one step to undo. Corrections stay. Returns what changed."""
        return refreshing.apply(self._store, refresh)

    def follows(self) -> list[str]:
        return [each.name for each in self._store.follows.all()]

    def follow(self, categories: Texts, *, query: str | None = None, for_list: str | None = None) -> list[str]:
        """Follow arXiv categories, "author:NAME", "cites:KEY", "journal:ISSN", "biorxiv:SUBJECT" or feeds.

        With a `query`, only the papers that have its words as typed are taken. An empty one takes all again.
        What they bring is new `for_list`, if one is named. Returns their names.
        """
        if query and query.strip() and (mistake := unknown_filter(strictly_parsed(query))):
            raise ShortlistError(f"That query cannot narrow a follow: there is {mistake}.")
        return self._change_follows(texts("categories", categories), [], query, for_list)

    def unfollow(self, categories: Texts, *, for_list: str | None = None) -> None:
        """With `for_list`, they only stop bringing candidates for that list."""
        self._change_follows([], texts("categories", categories), None, for_list)

    def _change_follows(self, add: list[str], remove: list[str], query: str | None, for_list: str | None) -> list[str]:
        """Returns the names of those in `add`."""
        table = self._store.follows
        known = table.all()
        with self._web(None, None) as web:
            catalogue = OpenAlex(web, self._urls["openalex"])
            wanted = [
                follows.named(typed, known, self._store.papers)
                or follows.new(typed, known, self._store.papers, catalogue)
                for typed in add
            ]
        with self._store.action("change what is followed"):
            for typed in remove:
                if not (follow := follows.named(typed, known, self._store.papers)):
                    raise ShortlistError(
                        f"You do not follow {one_line(typed)!r}. `shortlist follow` lists what you do."
                    )
                if for_list is None:
                    table.delete(follow.name)
                else:
                    self._store.lists.change_sources(for_list, [], [follow.name])
            for follow in wanted:
                table.set(follow if query is None else replace(follow, query=one_line(query)))
                if for_list is not None:
                    self._store.lists.change_sources(for_list, [follow.name], [])
        return [follow.name for follow in wanted]

    def fetch(self, *, tags: Texts = (), progress: Progress | None = None, cancelled: Cancel = None) -> ImportReport:
        """Import what has appeared in the followed sources since the last fetch."""
        if not (followed := self._store.follows.all()):
            raise ShortlistError("Nothing is followed. Name an arXiv category, as in `shortlist follow cs.LG`.")
        options = ImportOptions(tags=texts("tags", tags), progress=progress, cancelled=cancelled)
        with self._parts.importing(options) as running:
            try:
                with self._web(progress, cancelled) as web:
                    listings = {follow: follows.list_new(self._store, web, self._urls, follow) for follow in followed}
            except Cancelled:
                return ImportReport(cancelled=True)
            return fetching.take_in(self._store, running, listings, _matching)


def _matching(query: str, records: list[Record]) -> list[Record]:
    """The records that `query` finds, tried in a scratch library so that a query means what it means in a search."""
    with (
        TemporaryDirectory() as folder,
        closing(Parts(Store(Path(folder, "db"), keeps_backups=False), {}, None)) as parts,
    ):
        with parts.importing(ImportOptions()) as running:
            if running.records("a follow", deepcopy(records)):
                running.finish()
        found, origins = set(Searches(parts).as_typed(query).ids), parts.store.origins.named(r.origin for r in records)
    return [record for record in records if record.origin in origins and origins[record.origin].paper_id in found]
