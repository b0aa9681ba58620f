"""Suggestions of every kind, learnt from the library itself. docs/triage.md says how."""

from __future__ import annotations

import re
import threading
from collections.abc import Callable, Sequence
from typing import TypeVar

from shortlist import limits
from shortlist.db.named import Settings
from shortlist.db.papers import Papers
from shortlist.db.stats import Columns
from shortlist.db.store import Store
from shortlist.errors import ShortlistError
from shortlist.search.index import Index
from shortlist.search.view import View, term
from shortlist.suggest import candidates, reasons, related, topics
from shortlist.suggest.ranking import Ranking
from shortlist.suggest.reasons import Reason
from shortlist.suggest.taste import Taste, verdicts
from shortlist.suggest.topics import Topic
from shortlist.suggest.vectors import Vector, Vectors
from shortlist.text.controls import one_line

__all__ = ["Reason", "Suggester", "Topic"]

T = TypeVar("T")

_BY_TASTE = 1_000
_MOST_INTERESTS = 20


def _checked(limit: int) -> int:
    if limit < 0:
        raise ShortlistError("A limit cannot be negative. Give 0 or more.")
    return limit


def _parted(text: str) -> list[str]:
    return list(dict.fromkeys(filter(None, map(one_line, re.split(r"[,;\n]", text)))))


class Suggester:
    """It may be used from several threads, and sees every committed write."""

    def __init__(self, store: Store, index: Index) -> None:
        self._store, self._index = store, index
        self._papers, self._settings = Papers(store), Settings(store)
        self._lock = threading.Lock()
        self._vectors = Vectors(store)
        self._taste = Taste(store, self._vectors)

    def _read(self, use: Callable[[View], T]) -> T:
        def followed(view: View) -> T:
            with self._lock:
                self._vectors.follow(view)
                return use(view)

        return self._index.read(followed)

    def _vector(self, paper_id: int) -> Vector:
        return self._vectors.get([paper_id]).get(paper_id) or self._vectors.of("")  # removed a moment ago

    def _ranked(self, query: str, limit: int, *, only_new: bool) -> list[int]:
        def ranked(view: View) -> list[int]:
            scope, total = candidates.matching(view, self._papers, query)
            if not total or not limit:
                return []
            if only_new:
                scope = candidates.both(scope, term("labels", "status:new"))
            self._taste.update(_parted(self.interests()))
            return Ranking(view, self._vectors, self._taste, scope).best(limit)

        return self._read(ranked)

    def rank(self, query: str = "", limit: int = 10) -> list[int]:
        """The `new` full matches of `query` that the user is likeliest to want, best first."""
        return self._ranked(query, _checked(limit), only_new=True)

    def by_taste(self, query: str) -> list[int]:
        """The best thousand matches of any status, whatever order `query` asks for."""
        return self._ranked(query, _BY_TASTE, only_new=False)

    def explain(self, paper_id: int) -> Reason:
        """The words that speak for a paper, and the kept paper that it is most like."""
        paper = self._papers.one(paper_id)

        def explained(view: View) -> Reason:
            self._taste.update(_parted(self.interests()))
            return reasons.explain(view, paper, self._vector(paper.id), self._taste, self._papers)

        return self._read(explained)

    def similar(self, paper_id: int, limit: int = 10) -> list[int]:
        """Other papers, of any status, closest first. One that shares no word with it is never among them."""
        paper, limit = self._papers.one(paper_id).id, _checked(limit)
        return self._read(lambda view: related.similar(view, self._vectors, paper, self._vector(paper), limit))

    def tags(self, paper_ids: Sequence[int], limit: int = 5) -> list[str]:
        """The user's own tags that would suit these papers, the likeliest first."""
        ids, limit = self._papers.require(paper_ids), _checked(limit)
        taggings = Columns(self._store).taggings()
        if not ids or not taggings:
            return []
        return self._read(lambda view: related.tags(view, self._vectors, ids, taggings))[:limit]

    def interests(self) -> str:
        return str(self._settings.get("interests", ""))

    def set_interests(self, text: str) -> None:
        """Replace the interests, which commas part. Empty text removes them."""
        if len(text) > limits.QUERY_CHARS or len(parted := _parted(text)) > _MOST_INTERESTS:
            raise ShortlistError(
                f"Interests hold up to {_MOST_INTERESTS} phrases and {limits.QUERY_CHARS:,} characters. Name fewer."
            )
        self._settings.set("interests", ", ".join(parted))

    def is_cold(self) -> bool:
        """Whether there is nothing to learn from: no decisions and no interests."""
        return not self.interests() and not any(verdicts(self._store).values())

    def topics(self, query: str = "", limit: int = 8) -> list[Topic]:
        """The main topics of a search, the largest first."""
        _checked(limit)
        return self._index.read(lambda view: topics.topics(self._store, view, query, limit))
