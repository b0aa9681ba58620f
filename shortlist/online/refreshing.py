"""Completing papers from doi.org, arXiv and Crossref, and finding the published version of a preprint."""

from collections.abc import Iterator, Mapping, Sequence

from shortlist.db.store import Store
from shortlist.db.tables.papers import Papers
from shortlist.errors import ShortlistError
from shortlist.importers.record import Record
from shortlist.matching.fingerprints import findable_by
from shortlist.matching.places import publisher_doi
from shortlist.matching.rules import authors_agree
from shortlist.matching.titles import Likeness, likeness
from shortlist.model import Paper, Progress
from shortlist.online import doi
from shortlist.online.arxiv import Arxiv
from shortlist.online.catalogues import Catalogues
from shortlist.online.http_client import Cancelled, HttpClient
from shortlist.online.reports import Refresh
from shortlist.record.description import (
    Change,
    Fields,
    applied,
    columns_for,
    described,
    differing,
    flat,
    gains,
    is_guessed,
    is_preprint,
    uncorrected,
)
from shortlist.text.display import counted, shortened
from shortlist.text.language.folding import label


def _gained(papers: Papers, paper: Paper, descriptions: Sequence[Paper]) -> Fields:
    improved = paper
    for other in descriptions:
        improved = applied(improved, uncorrected(improved, gains(improved, other), papers.corrections(paper.id)))
    return differing(paper, flat(improved))


class _LookUp:
    def __init__(self, store: Store, web: HttpClient, urls: Mapping[str, str], papers: Sequence[Paper]) -> None:
        self._web, self._urls = web, urls
        self._catalogues = Catalogues(web, urls, {label(old): new for old, new in store.venues.renamed().items()})
        self._preprints = Arxiv(web, urls["arxiv"]).by_id([paper.arxiv_id for paper in papers if paper.arxiv_id])

    def _by_id(self, paper: Paper, kind: str, answer: Record | str) -> Paper:
        if isinstance(answer, str):
            raise ShortlistError(answer)
        if not (found := self._catalogues.described(answer)):
            raise ShortlistError(f"The record of its {kind} has no title.")
        is_unread = paper.title_derived or (is_guessed(paper) and not paper.authors)
        if not (is_unread or likeness(paper.title, found.title) > Likeness.UNLIKE or authors_agree(paper, found)):
            raise ShortlistError(f"Its {kind} is that of “{shortened(found.title, 60)}”. Correct one or the other.")
        return found

    def descriptions(self, paper: Paper) -> Iterator[Paper]:
        """The preprint and then the published paper, as far as there are any."""
        lacks_something = not (paper.authors and paper.year and paper.abstract and paper.venue) or is_guessed(paper)
        preprint = None
        if paper.arxiv_id:
            preprint = self._by_id(paper, "arXiv id", self._preprints[paper.arxiv_id])
        elif lacks_something and not paper.doi:
            preprint = self._catalogues.on_arxiv(paper)
        if preprint:
            yield preprint
        stated = publisher_doi(paper) or (preprint and publisher_doi(preprint))
        if wanted := stated or (None if preprint else paper.doi):
            yield self._by_id(preprint or paper, "DOI", doi.look_up(self._web, self._urls["doi"], wanted))
        if stated:
            return
        found = self._catalogues.on_crossref(preprint or paper)
        if is_preprint(paper) or not paper.venue:
            earliest = ((preprint or paper).year or 0) - 1
            yield from [each for each in found if (each.year or 0) >= earliest][:1]
        else:  # a journal's longer version of a conference paper is another work
            yield from [
                each for each in found if each.year == paper.year and label(each.venue or "") == label(paper.venue)
            ][:1]


def look_up(
    store: Store, web: HttpClient, urls: Mapping[str, str], ids: Sequence[int], progress: Progress | None
) -> Refresh:
    """What would change in these papers. A paper that cannot be looked up costs only itself."""
    refresh, papers = Refresh(), store.papers.get(ids)
    try:
        looking = _LookUp(store, web, urls, papers)
        for number, paper in enumerate(papers):
            if progress:
                progress(f"Looking up {counted(len(papers))}", number / len(papers))
            try:
                for description in looking.descriptions(paper):
                    refresh.found.setdefault(paper.id, []).append(description)
            except ShortlistError as error:
                refresh.failures[paper.key] = str(error)
            refresh.changes += described(paper, _gained(store.papers, paper, refresh.found.get(paper.id, ())))
    except Cancelled:
        refresh.cancelled = True
    return refresh


def apply(store: Store, refresh: Refresh) -> list[Change]:
    """Store what was found, as one step, in the papers as they are by now. Returns what changed."""
    papers, changes = store.papers, list[Change]()
    with store.action("refresh papers"):
        for paper in papers.get(refresh.found):
            if fields := _gained(papers, paper, refresh.found[paper.id]):
                papers.update(paper.id, columns_for(paper, fields))
                store.imports.add_fingerprints({paper.id: findable_by(papers.one(paper.id))})
                changes += described(paper, fields)
            store.states.set_doubt([paper.id], None)
    return changes
