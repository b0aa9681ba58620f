"""Adding single papers by arXiv id, DOI, link or title, and queueing them."""

from collections.abc import Mapping, Sequence

from shortlist.db.store import Store
from shortlist.errors import ShortlistError
from shortlist.importers.pipeline import Import
from shortlist.importers.record import Record
from shortlist.model import Skipped
from shortlist.online import arxiv, doi
from shortlist.online.http_client import HttpClient
from shortlist.online.references import Reference, in_library, parsed
from shortlist.text.display import counted, one_line, shortened

_SOURCES = {"arxiv_id": "arXiv", "doi": "doi.org"}
_NOT_A_REFERENCE = "It is not an arXiv id, a DOI or a link that holds one. Give one of those, or the paper's title."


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
        raise ShortlistError("There is nothing to add. Give an arXiv id, a DOI or a title.")
    known = in_library(store, list(typed))
    answers = _look_up(web, urls, [each for each in typed if each not in known])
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
    return _queue(store, running, places, tags)


def _look_up(
    web: HttpClient, urls: Mapping[str, str], references: Sequence[Reference]
) -> dict[Reference, Record | str]:
    answers: dict[Reference, Record | str] = {
        each: Record("", title=each.value) if each.kind == "title" else _NOT_A_REFERENCE for each in references
    }
    ids = [each.value for each in references if each.kind == "arxiv_id"]
    answers |= {Reference("arxiv_id", each): said for each, said in arxiv.Arxiv(web, urls["arxiv"]).by_id(ids).items()}
    return answers | {each: doi.look_up(web, urls["doi"], each.value) for each in references if each.kind == "doi"}


def _queue(store: Store, running: Import, places: Sequence[int | None], tags: Sequence[str]) -> list[int]:
    ids: list[int] = []

    def queue(imported: list[int]) -> None:
        taken = iter(imported)
        papers = store.papers.get(dict.fromkeys(place or next(taken) for place in places))
        ids.extend(paper.id for paper in papers)
        with store.action(f"queue {counted(len(ids))}"):
            store.states.set_status([paper.id for paper in papers if paper.status != "reading"], "queued")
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
