"""Adding single papers by link, id or title, and queueing them."""

from collections.abc import Mapping, Sequence

from shortlist.db.store import Store
from shortlist.errors import ShortlistError
from shortlist.importers.pipeline import Import
from shortlist.importers.record import Record
from shortlist.model import PDF_SOURCE, Paper, Skipped
from shortlist.online import arxiv
from shortlist.online.catalogues import Catalogues
from shortlist.online.http_client import HttpClient
from shortlist.online.look_up import LookUp
from shortlist.online.references import Reference, in_library, parsed
from shortlist.pdf.bibliography import Reference as Entry
from shortlist.system.log import logged
from shortlist.text.display import counted, one_line, shortened
from shortlist.text.metadata.names import surname

_SOURCES = {"arxiv_id": "arXiv", "doi": "doi.org", "pmid": "PubMed", "isbn": "Open Library", "title": "typed by hand"}


def add(
    store: Store,
    web: HttpClient,
    urls: Mapping[str, str],
    running: Import,
    references: Sequence[str],
    tags: Sequence[str],
) -> list[int]:
    """Import and queue papers, as one step to undo. Returns their ids in the order given."""
    typed = {parsed(text): text for text in map(one_line, references) if text}
    if not typed:
        raise ShortlistError("There is nothing to add. Give a link, an id or a title.")
    known = in_library(store, list(typed))
    answers = _look_up(store, web, urls, [each for each in typed if each not in known])
    report = running.report
    places: list[int | None] = []  # a known paper, or None for the next that the import takes
    for reference, text in typed.items():
        source, where = _SOURCES.get(reference.kind, "the web"), shortened(text, 80)
        if len(papers := known.get(reference, [])) == 1:
            report.unchanged += 1
            places.append(papers[0])
        elif isinstance(answer := _ambiguous(papers) if papers else answers[reference], str):
            report.skipped.append(Skipped(source, where, answer))
        else:
            answer.where = where
            answer.origin = answer.arxiv_id and f"arxiv:{answer.arxiv_id}"  # once removed, no fetch brings it
            if running.records(PDF_SOURCE if answer.contents else source, [answer]):
                places.append(None)
            if report.cancelled:
                break
    if not places and not report.cancelled:
        raise _nothing_added(report.skipped)
    return _queue(store, running, places, tags)


def add_entry(store: Store, web: HttpClient, urls: Mapping[str, str], running: Import, entry: Entry) -> int:
    """Queue one entry of a reference list. Where no service knows it, or none can be reached, it keeps what it says."""
    named = parsed(entry.named_by)
    if entry.paper or named in (known := in_library(store, [named])):
        return _queue(store, running, [entry.paper.id if entry.paper else known[named][0]], ())[0]
    arxiv_id = named.value if named.kind == "arxiv_id" else ""
    with logged(ShortlistError):
        if named.kind == "title" and entry.title:
            alike = Catalogues(web, urls).on_crossref(Paper(0, "", entry.title))
            by_its_authors = (each.doi for each in alike if each.authors and surname(each.authors[0]) in entry.text)
            named = Reference("doi", found) if (found := next(by_its_authors, None)) else named
        if named.kind != "title":
            return add(store, web, urls, running, [named.value], ())[0]
    record = Record(
        "reference",
        title=entry.title or entry.unlabelled[:300],
        year=entry.year,
        details={"comment": entry.text[:2000]},
    )
    record.doi, record.arxiv_id = entry.sure_doi or "", arxiv_id
    running.records("a reference list", [record])
    return _queue(store, running, [None], ())[0]


def _look_up(
    store: Store, web: HttpClient, urls: Mapping[str, str], references: Sequence[Reference]
) -> dict[Reference, Record | str]:
    ids, look_up = [each.value for each in references if each.kind == "arxiv_id"], LookUp(store, web, urls)
    answers = {Reference("arxiv_id", each): said for each, said in arxiv.Arxiv(web, urls["arxiv"]).by_id(ids).items()}
    return answers | {each: look_up(each) for each in references if each not in answers}


def _queue(store: Store, running: Import, places: Sequence[int | None], tags: Sequence[str]) -> list[int]:
    ids: list[int] = []

    def queue(imported: list[int]) -> None:
        taken = iter(imported)
        papers = store.papers.get(dict.fromkeys(place or next(taken) for place in places))
        ids.extend(paper.id for paper in papers)
        with store.action(f"queue {counted(len(ids))}"):
            store.states.join_queue(ids)
            store.tags.change(ids, add=tags)

    if None in places:
        running.finish(queue)
    else:
        queue([])
    return ids


def _ambiguous(papers: Sequence[int]) -> str:
    return f"Papers {', '.join(map(str, papers))} have this title. Queue one with `shortlist mark queued ID`."


def _nothing_added(skipped: Sequence[Skipped]) -> ShortlistError:
    others = f" (and {len(skipped) - 1:,} more)" if len(skipped) > 1 else ""
    return ShortlistError(f"Could not add {skipped[0].where}{others}: {skipped[0].reason.rstrip('.')}.")
