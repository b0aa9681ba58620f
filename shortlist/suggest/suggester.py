"""Suggestions of every kind, learnt from the library itself."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from statistics import median
from typing import TypeVar

from shortlist.db.caches.id_set import EVERY, IdSet, spread
from shortlist.db.store import Store
from shortlist.meaning.embeddings import Embeddings
from shortlist.meaning.fusion import answers
from shortlist.meaning.model_files import ModelFiles
from shortlist.meaning.passages import PassageEmbeddings
from shortlist.model import Paper
from shortlist.search.engine import FEW, Meaning, Search
from shortlist.search.index import Index
from shortlist.search.query import parse
from shortlist.search.snapshot import Snapshot
from shortlist.suggest import explaining, taste
from shortlist.suggest.progress import Reason, TriageProgress
from shortlist.suggest.ranking import Ranking, varied
from shortlist.suggest.related import Likeness
from shortlist.suggest.taste import Taste

T = TypeVar("T")
_BY_TASTE = 1_000
_DESCRIBED = 200  # papers closest to a description, which its triage goes through
_CITED_EVERY = 3  # decisions, a paper that the user's papers cite is offered whatever its rank


@dataclass(frozen=True, slots=True)
class Upcoming:
    """The next papers of a triage, and how far it has got."""

    papers: list[tuple[Paper, Reason]]
    progress: TriageProgress
    corrections: dict[str, str]
    is_cold: bool


@dataclass(frozen=True, slots=True)
class _Task:
    """What one triage goes through, and by what."""

    taste: Taste
    matches: IdSet
    undecided: IdSet  # of the matches
    corrections: dict[str, str]


class Suggester:
    """It may be used from several threads, and sees every committed write."""

    def __init__(self, store: Store, index: Index, model: ModelFiles | None) -> None:
        self._store, self._read, self.embeddings = store, index.read, Embeddings(store.vector_cache, model)
        self.passages = PassageEmbeddings(store.pdf_cache, self.embeddings)
        self._papers, self._lists = store.papers, store.lists
        self.answers: Meaning = partial(answers, self.embeddings)

    def _sources(self, snapshot: Snapshot, name: str) -> IdSet:
        """The papers that a list's query finds or its follows brought. With neither, any paper may suit it."""
        project = self._lists.get(name)
        found = [snapshot.user["follow"].get(follow, IdSet()) for follow in project.follows]
        if project.query:
            matching = Search(snapshot, self._papers, parse(f"{project.query} "), {}).matching()
            found.append(snapshot.ids(matching.query, matching.among))
        return IdSet.union(found) if found else EVERY

    def _task(self, snapshot: Snapshot, query: str, for_list: str | None) -> _Task:
        search = Search(snapshot, self._papers, parsed := parse(query), {})
        total, _ = search.count([])  # first, because counting settles how misspelt words are read
        if for_list is None:
            wanted, open_to = taste.overall(self._store), snapshot.user.unseen(parsed.wanted("tag"))
        else:
            decided = IdSet.of([*self._lists.remarks(for_list), *self._lists.passed_ids(for_list)])
            wanted = taste.of_list(self._store, for_list)
            open_to = ~decided & ~snapshot.user["status"].get("dismissed", IdSet()) & self._sources(snapshot, for_list)
        matches = snapshot.ids(search.matching().query, search.matching().among)
        if total < FEW and search.is_question:
            matches |= IdSet.of(search.closest(_DESCRIBED, self.answers)[0])
            wanted = replace(wanted, texts=(*wanted.texts, search.question))
        return _Task(wanted, matches, matches & open_to, search.corrections(None))

    def _ranking(self, snapshot: Snapshot, wanted: Taste, among: IdSet, also: Sequence[int] = ()) -> Ranking | None:
        if wanted and (among or also):
            return Ranking(self._store, snapshot, self.embeddings, wanted, among, also)
        return None

    def _best(self, ranking: Ranking | None, wanted: Taste, among: IdSet, limit: int) -> list[int]:
        best = list(ranking.scores)[:limit] if ranking else varied(self._store, wanted, among, limit) if among else []
        return best if len(best) == limit else list(dict.fromkeys(best + spread(among, limit)))[:limit]

    def rank(self, query: str = "", limit: int = 10, for_list: str | None = None) -> list[int]:
        """The undecided matches of `query` that the user is likeliest to want, best first."""

        def ranked(snapshot: Snapshot) -> list[int]:
            task = self._task(snapshot, query, for_list)
            return self._best(self._ranking(snapshot, task.taste, task.undecided), task.taste, task.undecided, limit)

        return self._read(ranked)

    def by_taste(self, query: str) -> list[int]:
        """The best thousand matches of any status, whatever order `query` asks for."""

        def ranked(snapshot: Snapshot) -> list[int]:
            task = self._task(snapshot, query, None)
            return self._best(self._ranking(snapshot, task.taste, task.matches), task.taste, task.matches, _BY_TASTE)

        return self._read(ranked)

    def _decisions(self, matches: IdSet, for_list: str | None) -> tuple[str, ...]:
        if for_list is None:
            decisions = [(paper, status) for paper, status, *_ in self._store.states.judged() if status != "new"]
        else:
            decisions = [(paper, "queued" if kept else "dismissed") for paper, kept in self._lists.decisions(for_list)]
        is_match = matches.tester()
        return tuple(status for paper, status in decisions if is_match(paper))

    def upcoming(
        self, query: str, limit: int, for_list: str | None, first: int | None, citing: dict[int, list[int]]
    ) -> Upcoming:
        """The next papers with their reasons. `citing` has the papers that several of the user's cite, with those."""

        def upcoming(snapshot: Snapshot) -> Upcoming:
            task = self._task(snapshot, query, for_list)
            decisions = self._decisions(task.matches, for_list)
            still_open = task.undecided if for_list else task.matches & snapshot.user["status"]["new"]
            leading = list(still_open & IdSet.of([first] if first else []))  # though it has just been tagged or rated
            cited = [] if for_list or len(decisions) % _CITED_EVERY else list(task.undecided & IdSet.of(citing))
            ranking = self._ranking(snapshot, task.taste, task.undecided, leading + cited)
            cited.sort(key=lambda paper: -ranking.scores[paper] if ranking else -len(citing[paper]))
            best = self._best(ranking, task.taste, task.undecided, limit)
            papers = self._papers.get(dict.fromkeys(leading + cited[:1] + best))

            def reason(paper: Paper) -> Reason:
                cited_by = tuple(self._papers.get(citing.get(paper.id, ())))
                if not ranking or paper.id not in ranking.scores:
                    return Reason(cited_by=cited_by)
                resembles = next(iter(self._papers.get(filter(None, [ranking.resembled(paper.id)]))), None)
                return replace(
                    explaining.explain(snapshot, paper, ranking.parts(paper.id), resembles), cited_by=cited_by
                )

            progress = TriageProgress(len(task.undecided | IdSet.of(leading)), decisions)
            return Upcoming([(paper, reason(paper)) for paper in papers], progress, task.corrections, not task.taste)

        return self._read(upcoming)

    def good_candidates(self, name: str, query: str) -> list[int]:
        """The undecided matches of `query` that suit a list: all that its query or follows bring, if it has any.

        Else every other paper of the list is held out, and their median score is the bar. That needs two papers.
        """

        def good(snapshot: Snapshot) -> list[int]:
            task, project = self._task(snapshot, query, name), self._lists.get(name)
            if project.query or project.follows:
                return list(task.undecided)
            if not (held_out := task.taste.liked[1::2]) or not task.undecided:
                return []
            rest = {paper: verdict for paper, verdict in task.taste.verdicts.items() if paper not in held_out}
            scores = Ranking(
                self._store, snapshot, self.embeddings, replace(task.taste, verdicts=rest), task.undecided, held_out
            ).scores
            bar = median(scores.pop(paper) for paper in held_out)
            return [paper for paper, score in scores.items() if score >= bar]

        return self._read(good)

    def _likeness(self, ids: Sequence[int], use: Callable[[Likeness], T]) -> T:
        ids = self._papers.require(ids)
        return self._read(lambda snapshot: use(Likeness(self._store, snapshot, self.embeddings, ids)))

    def similar(self, ids: Sequence[int], limit: int = 10) -> list[int]:
        """Other papers, of any status, closest first."""
        return self._likeness(ids, lambda likeness: list(likeness.closest(~IdSet.of(ids), limit)))

    def tags(self, ids: Sequence[int], limit: int = 5) -> list[str]:
        """The user's own tags that would suit these papers, the likeliest first."""
        return self._likeness(ids, lambda likeness: likeness.tags(self._store.reads.taggings()))[:limit]
