"""Suggestions of every kind, learnt from the library itself. docs/triage.md says how."""

import re
import threading
from collections.abc import Callable, Sequence
from typing import TypeVar

from shortlist.db.bulk_reads import BulkReads
from shortlist.db.key_values import Settings
from shortlist.db.papers import Papers
from shortlist.db.store import Store
from shortlist.model import Paper
from shortlist.search.index import Index
from shortlist.search.snapshot import Matching, Snapshot
from shortlist.suggest import candidates, reasons, related
from shortlist.suggest.ranking import Ranking
from shortlist.suggest.reasons import Reason
from shortlist.suggest.taste import Taste
from shortlist.suggest.vectors import Vector, Vectors
from shortlist.text.control_characters import one_line

T = TypeVar("T")

_BY_TASTE = 1_000


def separate_interests(text: str) -> list[str]:
    return list(dict.fromkeys(filter(None, map(one_line, re.split(r"[,;\n]", text)))))


class Suggester:
    """It may be used from several threads, and sees every committed write."""

    def __init__(self, store: Store, index: Index) -> None:
        self._store, self._index = store, index
        self._papers, self._settings = Papers(store), Settings(store)
        self._lock = threading.Lock()
        self._vectors = Vectors(store)
        self._taste = Taste(store, self._vectors)

    def _read(self, use: Callable[[Snapshot], T]) -> T:
        def with_fresh_vectors(snapshot: Snapshot) -> T:
            with self._lock:
                self._vectors.refresh(snapshot)
                return use(snapshot)

        return self._index.read(with_fresh_vectors)

    def _vector(self, paper_id: int) -> Vector:
        return self._vectors.get([paper_id]).get(paper_id) or self._vectors.of("")  # removed a moment ago

    def _ranked(self, query: str, limit: int, *, only_new: bool) -> list[int]:
        def ranked(snapshot: Snapshot) -> list[int]:
            scope, total = candidates.matching(snapshot, self._papers, query)
            if not total or not limit:
                return []
            if only_new:
                scope = Matching(scope.query, scope.among & snapshot.user.unseen)
            self._taste.update(separate_interests(self._settings.get("interests", "")))
            return Ranking(snapshot, self._vectors, self._taste, scope).best(limit)

        return self._read(ranked)

    def rank(self, query: str = "", limit: int = 10) -> list[int]:
        """The `new` full matches of `query` that the user is likeliest to want, best first."""
        return self._ranked(query, limit, only_new=True)

    def by_taste(self, query: str) -> list[int]:
        """The best thousand matches of any status, whatever order `query` asks for."""
        return self._ranked(query, _BY_TASTE, only_new=False)

    def explain(self, papers: Sequence[Paper]) -> list[Reason]:
        """For each paper, the words that speak for it, and the kept paper that it is most like."""

        def explained(snapshot: Snapshot) -> list[Reason]:
            self._taste.update(separate_interests(self._settings.get("interests", "")))
            return [
                reasons.explain(snapshot, each, self._vector(each.id), self._taste, self._papers) for each in papers
            ]

        return self._read(explained)

    def similar(self, paper_id: int, limit: int = 10) -> list[int]:
        """Other papers, of any status, closest first. One that shares no word with it is never among them."""
        paper = self._papers.one(paper_id).id
        return self._read(lambda snapshot: related.similar(snapshot, self._vectors, paper, self._vector(paper), limit))

    def tags(self, paper_ids: Sequence[int], limit: int = 5) -> list[str]:
        """The user's own tags that would suit these papers, the likeliest first."""
        ids = self._papers.require(paper_ids)
        taggings = BulkReads(self._store).taggings()
        if not ids or not taggings:
            return []
        return self._read(lambda snapshot: related.tags(snapshot, self._vectors, ids, taggings))[:limit]
