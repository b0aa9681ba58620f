"""Conferences, single papers, PDFs and followed sources, from the web."""

from collections.abc import Callable
from contextlib import closing, suppress
from copy import deepcopy
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypedDict, Unpack

from shortlist.db.store import Store
from shortlist.errors import ShortlistError
from shortlist.importers.options import ImportOptions
from shortlist.importers.record import Record
from shortlist.library.arguments import PaperRef, PaperRefs, Texts, texts
from shortlist.library.group import Group
from shortlist.library.parts import Parts
from shortlist.library.searches import Searches, strictly_parsed
from shortlist.model import ImportReport, Paper, Progress
from shortlist.online import client, refreshing
from shortlist.online.refreshing import usual_papers
from shortlist.online.reports import Downloads, Refresh
from shortlist.record.description import Change
from shortlist.search.advice import unknown_filter


class Job(TypedDict, total=False):
    """How to follow and stop a download, as for `Library.import_files`."""

    progress: Progress | None
    cancelled: Callable[[], bool] | None


class Online(Group):
    def __init__(self, parts: Parts) -> None:
        super().__init__(parts)
        self._client = client.Online(parts.store, parts.importing, parts.service_urls)

    def conference(
        self, venue: str, year: int, *, tags: Texts = (), include_rejected: bool = False, **job: Unpack[Job]
    ) -> ImportReport:
        """Download and import a whole conference from Paper Copilot."""
        return self._client.get(
            venue, year, ImportOptions(tags=texts("tags", tags), include_rejected=include_rejected, **job)
        )

    def add(self, references: Texts, *, tags: Texts = (), **job: Unpack[Job]) -> tuple[ImportReport, list[Paper]]:
        """Import and queue papers by arXiv id, DOI, link or title. Returns the report and the papers."""
        options = ImportOptions(tags=texts("tags", tags), **job)
        report, ids = self._client.add(texts("references", references), options)
        return report, self._store.papers.get(ids)

    def pdf(self, paper: PaperRef, progress: Progress | None = None) -> Path:
        """The paper's PDF on this machine, downloaded unless it is here already."""
        report = self.pdfs([paper], progress=progress)
        for failure in report.failures.values():
            raise ShortlistError(failure)
        return report.files[self._id(paper)]

    def pdfs(self, papers: PaperRefs, **job: Unpack[Job]) -> Downloads:
        """Download the PDFs that these papers lack, as one step to undo."""
        report = self._client.download(self._store.papers.require(self._ids(papers)), ImportOptions(**job))
        self._parts.follow_pdfs(report.files)
        return report

    def look_up(self, papers: PaperRefs | None = None, **job: Unpack[Job]) -> Refresh:
        """What doi.org, arXiv and Crossref would change in these papers; by default, in the user's own and kept."""
        ids = usual_papers(self._store) if papers is None else self._store.papers.require(self._ids(papers))
        return self._client.look_up(ids, ImportOptions(**job))

    def apply(self, refresh: Refresh) -> list[Change]:
        """Store what `look_up` found, as one step to undo. Corrections stay. Returns what changed."""
        return refreshing.apply(self._store, refresh)

    def follows(self) -> list[str]:
        return [each.name for each in self._store.follows.all()]

    def follow(self, categories: Texts, *, query: str | None = None) -> list[str]:
        """Follow arXiv categories, "author:NAME", "cites:KEY", "biorxiv:SUBJECT" or feeds. Returns their names.

        With a `query`, only the papers that have its words as typed are taken. An empty one takes all again.
        """
        if query and query.strip() and (mistake := unknown_filter(strictly_parsed(query))):
            raise ShortlistError(f"That query cannot narrow a follow: there is {mistake}.")
        return self._client.change_follows(add=texts("categories", categories), query=query)

    def unfollow(self, categories: Texts) -> None:
        self._client.change_follows(remove=texts("categories", categories))

    def set_follows(self, categories: Texts) -> None:
        """Follow exactly these. One that was followed before goes on from its last fetch."""
        self._client.change_follows(add=texts("categories", categories), remove=self.follows())

    def fetch(self, *, tags: Texts = (), **job: Unpack[Job]) -> ImportReport:
        """Import what has appeared in the followed sources since the last fetch."""
        return self._client.fetch(ImportOptions(tags=texts("tags", tags), **job), _matching)


def _matching(query: str, records: list[Record]) -> list[Record]:
    """The records that `query` finds, tried in a scratch library so that a query means what it means in a search."""
    with (
        TemporaryDirectory() as folder,
        closing(Parts(Store(Path(folder, "db"), keeps_backups=False), {}, None)) as parts,
    ):
        with parts.importing(ImportOptions()) as running, suppress(ShortlistError):  # none may be readable
            running.records("a follow", deepcopy(records))
            running.finish()
        found, origins = set(Searches(parts).as_typed(query).ids), parts.store.origins.named(r.origin for r in records)
    return [record for record in records if record.origin in origins and origins[record.origin].paper_id in found]
