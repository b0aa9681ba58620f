"""Searching a library, in whichever order the query or the user's own arrangement calls for."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from shortlist.db.papers import Papers
from shortlist.db.store import Store
from shortlist.errors import ShortlistError
from shortlist.search.engine import Matches, Search
from shortlist.search.index import Index
from shortlist.search.query import Query, narrowed, parse
from shortlist.statuses import IN_QUEUE

if TYPE_CHECKING:
    from shortlist.db.lists import Lists


class Finder:
    def __init__(self, store: Store, index: Index, by_taste: Callable[[str], list[int]]) -> None:
        """`by_taste` gives the papers of a query that the user is likeliest to want, for `sort:foryou`."""
        self._store, self._index, self._by_taste = store, index, by_taste

    def find(
        self,
        text: str,
        limit: int | None = None,
        *,
        chosen: Mapping[str, Sequence[str]] | None = None,
        facets: Sequence[str] = (),
        within: Sequence[int] | None = None,
        partial: bool = False,
    ) -> Matches:
        """The ids of the papers that match `text` and the `chosen` values of each pane."""
        if limit is not None and limit < 0:
            raise ShortlistError("A limit cannot be negative. Give 0 or more.")
        query, whole = parse(text), narrowed(text, chosen or {})
        order = self._by_taste(whole) if query.sort == "foryou" else within or self._arrangement(query, chosen or {})
        matches = self._index.read(
            lambda view: Search(view, Papers(self._store), query, chosen or {}, within).run(
                None if order else limit, facets, partial=partial
            )
        )
        if not order:
            return matches
        place = {paper: at for at, paper in enumerate(order)}
        arranged = sorted(matches.full, key=lambda paper: place.get(paper, len(place)))
        return matches._replace(ids=(arranged + matches.partial)[:limit])

    def _arrangement(self, query: Query, chosen: Mapping[str, Sequence[str]]) -> list[int]:
        """A list or the queue keeps its own order, unless another is asked for."""
        if query.sort:
            return []
        if names := [name for name in query.wanted("list") if self._lists.find(name)]:
            return list(dict.fromkeys(paper for name in names for paper in self._lists.remarks(name)))
        statuses = {*query.wanted("status"), *chosen.get("status", ())}
        return self._queue() if statuses and statuses <= set(IN_QUEUE) and not query.free else []

    def for_export(self, text: str, ids: Sequence[int] | None = None) -> list[int]:
        """The full matches, or `ids` among them, with the queue first unless the query has an order of its own."""
        query = parse(text)
        found = self.find(text).ids if ids is None else list(ids)
        if query.sort or query.wanted("list"):
            return found
        place = {paper: at for at, paper in enumerate(self._queue())}
        return sorted(found, key=lambda paper: place.get(paper, len(place)))

    def kept(self) -> list[int]:
        """The papers that the user has queued, read, noted, tagged, rated or listed, the queue first."""
        found = {
            paper for query in ("status:queued,reading,read", "has:note,tag,rating") for paper in self.find(query).ids
        }
        lists = self._lists
        return self.for_export("", sorted(found.union(*(lists.remarks(each.name) for each in lists.all()))))

    def complete(self, text: str) -> list[tuple[str, str]]:
        from shortlist.search.completion import completions

        return self._index.read(lambda view: completions(view, text))

    @cached_property
    def _lists(self) -> Lists:
        from shortlist.db.lists import Lists

        return Lists(self._store)

    def _queue(self) -> list[int]:
        from shortlist.db.states import States

        return States(self._store).queue()
