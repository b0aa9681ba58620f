"""All that shortlist does online. Each method downloads first, so that no lock is held while it waits."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace

from shortlist.db.store import Store
from shortlist.errors import ShortlistError
from shortlist.importers.options import ImportOptions
from shortlist.importers.pipeline import Import
from shortlist.importers.record import Record
from shortlist.model import ImportReport, Skipped
from shortlist.online import arxiv, conferences, doi, downloads, fetching, follows, refreshing
from shortlist.online.http_client import Cancelled, HttpClient
from shortlist.online.openalex import OpenAlex
from shortlist.online.rate_limits import RateLimiter
from shortlist.online.references import Reference, in_library, parsed
from shortlist.online.reports import Downloads, Refresh
from shortlist.text.control_characters import one_line
from shortlist.text.wording import counted, shortened

_SOURCES = {"arxiv_id": "arXiv", "doi": "doi.org"}
_NOT_A_REFERENCE = "It is not an arXiv id, a DOI or a link that holds one. Give one of those, or the paper's title."


class Online:
    def __init__(
        self,
        store: Store,
        importing: Callable[[ImportOptions], AbstractContextManager[Import]],
        urls: Mapping[str, str],
    ) -> None:
        self._store, self._importing, self._urls = store, importing, urls
        self._papers, self._limiter = store.papers, RateLimiter(store)

    def _web(self, options: ImportOptions) -> HttpClient:
        return HttpClient(self._limiter, options.progress, options.cancelled)

    def get(self, venue: str, year: int, options: ImportOptions) -> ImportReport:
        """Download and import a whole conference."""
        with self._importing(options) as running:
            try:
                with self._web(options) as web:
                    source = conferences.download(web, self._urls, venue, year)
            except Cancelled:
                return ImportReport(cancelled=True)
            running.source(source)
            report = running.finish()
            if running.ids and not any(paper.abstract for paper in self._papers.get(running.ids)):
                reason = "this list has no abstracts, so search and triage go by titles alone"
                report.warnings.append(Skipped(source.name, "whole file", reason))
            return report

    def add(self, references: Sequence[str], options: ImportOptions) -> tuple[ImportReport, list[int]]:
        """Import and queue papers, as one step to undo. Returns the report, and their ids in the order given."""
        typed = {parsed(text): text for text in map(one_line, references) if text}
        if not typed:
            raise ShortlistError("There is nothing to add. Give an arXiv id, a DOI or a title.")
        known = in_library(self._store, list(typed))
        with self._importing(replace(options, include_removed=True)) as running:
            try:
                answers = self._look_up([each for each in typed if each not in known], options)
            except Cancelled:
                return ImportReport(cancelled=True), []
            report = running.report
            places: list[int | None] = []  # a known paper, or None for the next that the import takes
            for reference, text in typed.items():
                source, where = _SOURCES.get(reference.kind, "typed by hand"), shortened(text, 80)
                if len(papers := known.get(reference, [])) == 1:
                    report.unchanged += 1
                    places.append(papers[0])
                elif isinstance(answer := _ambiguous(papers) if papers else answers[reference], str):
                    report.skipped.append(Skipped(source, where, answer))
                else:
                    answer.where, skipped = where, len(report.skipped)
                    answer.origin = answer.arxiv_id and f"arxiv:{answer.arxiv_id}"  # once removed, no fetch brings it
                    running.records(source, [answer])
                    if report.cancelled:
                        break
                    if len(report.skipped) == skipped:
                        places.append(None)
            if not places and not report.cancelled:
                raise _nothing_added(report.skipped)
            return report, self._queue(running, places, options.tags)

    def _look_up(self, references: Sequence[Reference], options: ImportOptions) -> dict[Reference, Record | str]:
        answers: dict[Reference, Record | str] = {
            each: Record("", title=each.value) if each.kind == "title" else _NOT_A_REFERENCE for each in references
        }
        if any(each.kind in _SOURCES for each in references):
            with self._web(options) as web:
                ids = [each.value for each in references if each.kind == "arxiv_id"]
                for each, answer in arxiv.Arxiv(web, self._urls["arxiv"]).by_id(ids).items():
                    answers[Reference("arxiv_id", each)] = answer
                for reference in references:
                    if reference.kind == "doi":
                        answers[reference] = doi.look_up(web, self._urls["doi"], reference.value)
        return answers

    def _queue(self, running: Import, places: Sequence[int | None], tags: Sequence[str]) -> list[int]:
        ids: list[int] = []

        def queue(imported: list[int]) -> None:
            taken = iter(imported)
            papers = self._papers.get(dict.fromkeys(place or next(taken) for place in places))
            ids.extend(paper.id for paper in papers)
            with self._store.action(f"queue {counted(len(ids))}"):
                self._store.states.set_status([paper.id for paper in papers if paper.status != "reading"], "queued")
                self._store.tags.change(ids, add=tags)

        if None in places:
            running.finish(queue)
        else:
            queue([])
        return ids

    def download(self, ids: Sequence[int], options: ImportOptions) -> Downloads:
        with self._web(options) as web:
            return downloads.download(self._store, web, self._urls, ids)

    def look_up(self, ids: Sequence[int], options: ImportOptions) -> Refresh:
        with HttpClient(self._limiter, None, options.cancelled) as web:
            return refreshing.look_up(self._store, web, self._urls, ids, options.progress)

    def change_follows(
        self, *, add: Sequence[str] = (), remove: Sequence[str] = (), query: str | None = None
    ) -> list[str]:
        """Returns the names of those in `add`. One that is in both stays followed, from where its last fetch ended."""
        table = self._store.follows
        known = table.all()
        with self._web(ImportOptions()) as web:
            catalogue = OpenAlex(web, self._urls["openalex"])
            wanted = [
                follows.named(typed, known, self._papers) or follows.new(typed, known, self._papers, catalogue)
                for typed in add
            ]
        with self._store.action("change what is followed"):
            for typed in remove:
                if not (follow := follows.named(typed, known, self._papers)):
                    raise ShortlistError(
                        f"You do not follow {one_line(typed)!r}. `shortlist follow` lists what you do."
                    )
                if follow not in wanted:
                    table.delete(follow.name)
            for follow in wanted:
                table.set(follow if query is None else replace(follow, query=one_line(query)))
        return [follow.name for follow in wanted]

    def fetch(self, options: ImportOptions, narrow: fetching.Narrow) -> ImportReport:
        """Import what has appeared in the followed sources since the last fetch, as one step to undo."""
        if not (followed := self._store.follows.all()):
            raise ShortlistError("Nothing is followed. Name an arXiv category, as in `shortlist follow cs.LG`.")
        with self._importing(options) as running:
            try:
                with self._web(options) as web:
                    listings = {follow: follows.list_new(web, self._urls, follow) for follow in followed}
            except Cancelled:
                return ImportReport(cancelled=True)
            return fetching.take_in(self._store, running, listings, narrow)


def _ambiguous(papers: Sequence[int]) -> str:
    return f"Papers {', '.join(map(str, papers))} have this title. Queue one with `shortlist mark queued ID`."


def _nothing_added(skipped: Sequence[Skipped]) -> ShortlistError:
    others = f" (and {len(skipped) - 1:,} more)" if len(skipped) > 1 else ""
    return ShortlistError(f"Could not add {skipped[0].where}{others}: {skipped[0].reason.rstrip('.')}.")
