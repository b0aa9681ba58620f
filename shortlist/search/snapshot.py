"""The library as of one moment: the committed index, the papers changed since laid over it, and the user's data."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from copy import copy
from dataclasses import dataclass
from functools import lru_cache
from math import log
from typing import Any, Self

import tantivy
from tantivy import Occur, Order, Query

from shortlist.db.caches.id_set import EVERY, IdSet
from shortlist.db.store import Store
from shortlist.search import user_data
from shortlist.search.schema import WORD_BITS, WORDS, schema
from shortlist.search.user_data import Groups, UserData

_MOST_VALUES = 60_000  # of one facet; tantivy refuses more than 65,000 buckets
_WORD_BYTES = WORD_BITS // 8
_NAMED_IDS = 3_000
_FEW_IDS = 400  # beyond this, a term set is quicker than a union


def idf(frequency: int, size: int) -> float:
    """BM25's weight for a term in `frequency` of `size` papers."""
    return log(1 + (max(size - frequency, 0) + 0.5) / (frequency + 0.5))


def any_of(queries: Sequence[Query]) -> Query:
    """The papers that match any of `queries`, with their scores added up."""
    return queries[0] if len(queries) == 1 else Query.boolean_query([(Occur.Should, query) for query in queries])


def term(field: str, value: str | int) -> Query:
    return Query.term_query(schema(), field, value, "basic")


def with_ids(ids: Sequence[int]) -> Query:
    if len(ids) > _FEW_IDS:
        return Query.term_set_query(schema(), "id", ids)
    return any_of([term("id", paper) for paper in ids])


@dataclass(frozen=True, slots=True)
class Matching:
    """The papers that match an index query and are `among` some ids."""

    query: Query
    among: IdSet = EVERY


class Part:
    """The committed index or the overlay, with a cache of its vocabulary."""

    def __init__(self, searcher: tantivy.Searcher) -> None:
        self.searcher = searcher
        self.frequency = lru_cache(20_000)(searcher.doc_freq)  # each key asks again about the words before it
        self._vocabulary: dict[str, dict[str, int]] = {}

    def weighted(self, field: str, value: str, weight: float) -> Query:
        """BM25 with `weight` in place of this part's own idf, so that scores compare across parts and fields."""
        own = idf(self.frequency(field, value), self.searcher.num_docs)
        return Query.boost_query(Query.term_query(schema(), field, value, "freq"), weight / own)

    def vocabulary(self, start: str) -> dict[str, int]:
        if start not in self._vocabulary:
            self._vocabulary[start] = dict(self.searcher.terms_with_prefix("words", start))
        return self._vocabulary[start]


class Snapshot:
    def __init__(self, store: Store, main: Part, overlay: Part | None = None, changed: Sequence[int] = ()) -> None:
        self._store, self._main = store, main
        self._columns, self.user = Groups(store), UserData(store)
        self._parts = [main, overlay] if overlay else [main]
        self._outdated = with_ids(changed) if changed else None
        self.size = max(1, sum(part.searcher.num_docs for part in self._parts) - 1)  # for weights, not for show

    def with_fresh_user_data(self) -> Self:
        fresh = copy(self)
        fresh.user = UserData(self._store)
        return fresh

    def _in_tags(self, field: str, prefix: str) -> dict[str, int]:
        return {word: n for word, n in self.user.vocabulary.get(field, {}).items() if word.startswith(prefix)}

    def frequency(self, field: str, value: str) -> int:
        """About how many papers have the term: replaced versions count until they are merged away."""
        in_tags = self.user.vocabulary[field][value] if field in self.user.vocabulary else 0
        return in_tags + sum(part.frequency(field, value) for part in self._parts)

    def idf(self, field: str, value: str) -> float:
        return idf(self.frequency(field, value), self.size)

    def completions(self, field: str, prefix: str, limit: int | None = None) -> list[tuple[str, int]]:
        """The terms that start with `prefix`, the most frequent first."""
        found = Counter(self._in_tags(field, prefix))
        for part in self._parts:
            found.update(dict(part.searcher.terms_with_prefix(field, prefix, limit=limit)))
        return found.most_common(limit)

    def vocabularies(self, start: str) -> list[dict[str, int]]:
        return [*(part.vocabulary(start) for part in self._parts), self._in_tags("words", start)]

    def _current(self, part: Part, query: Query) -> Query:
        if part is self._main and self._outdated:
            return Query.boolean_query([(Occur.Must, query), (Occur.MustNot, self._outdated)])
        return query

    def count(self, query: Query, among: IdSet = EVERY) -> int:
        if among != EVERY:
            return len(self.ids(query, among))
        results: list[Any] = [part.searcher.search(self._current(part, query), 1) for part in self._parts]
        return sum(result.count for result in results)

    def ids(self, query: Query, among: IdSet = EVERY) -> IdSet:
        """Every match. Summing each block's bits is ten times quicker than fetching a large search's hits."""
        sums = {word: {"sum": {"field": word}} for word in WORDS}
        request = {"blocks": {"terms": {"field": "block", "size": _MOST_VALUES}, "aggs": sums}}
        found = 0
        for part in self._parts:
            buckets = part.searcher.aggregate(self._current(part, query), request)["blocks"]["buckets"]
            blocks = [bytes(len(WORDS) * _WORD_BYTES)] * (1 + int(max((each["key"] for each in buckets), default=0)))
            for bucket in buckets:
                words = [int(bucket[word]["value"]).to_bytes(_WORD_BYTES, "little") for word in WORDS]
                blocks[int(bucket["key"])] = b"".join(words)
            found |= int.from_bytes(b"".join(blocks), "little")
        return IdSet(found) & among

    def _hits(
        self, query: Callable[[Part], Query], limit: int | None, among: IdSet, **order: Any
    ) -> list[tuple[Any, int]]:
        """At least each part's first `limit` hits that are `among` the ids, each with its score or sort key."""
        # Naming the ids in the query costs about as much for each as fetching a hit and then dropping it.
        are_few = not among.is_endless and len(among) <= (self.size // 2 if limit is None else _NAMED_IDS)
        few = Query.const_score_query(with_ids(list(among)), 0) if are_few else None
        is_wanted = None if few or among == EVERY else among.tester()
        hits: list[tuple[Any, int]] = []
        for part in self._parts:
            searcher, wanted = part.searcher, self._current(part, query(part))
            wanted = Query.boolean_query([(Occur.Must, wanted), (Occur.Must, few)]) if few else wanted
            most = searcher.num_docs if limit is None else min(limit * (2 if is_wanted else 1), searcher.num_docs)
            while most:
                found = searcher.search(wanted, most, count=False, **order).hits
                ids: list[Any] = searcher.fast_field_values("id", [address for _, address in found])
                kept = [
                    (key, paper)
                    for (key, _), paper in zip(found, ids, strict=True)
                    if not is_wanted or is_wanted(paper)
                ]
                if limit is None or len(kept) >= limit or len(found) < most or most >= searcher.num_docs:
                    hits += kept
                    break
                most = min(8 * most, searcher.num_docs)
        return hits

    def best(self, query: Callable[[Part], Query], limit: int | None, among: IdSet = EVERY) -> list[tuple[float, int]]:
        """Scores and ids, best first. `query` is built for each part, because it holds weights."""
        return sorted(self._hits(query, limit, among), key=lambda hit: (-hit[0], hit[1]))[:limit]

    def ordered(
        self, query: Query, field: str, limit: int | None, among: IdSet = EVERY, *, descending: bool = True
    ) -> list[int]:
        order = Order.Desc if descending else Order.Asc
        hits = self._hits(lambda _: query, limit, among, order_by_field=field, order=order)
        return [paper for _, paper in sorted(hits, reverse=descending)[:limit]]

    def facets(self, matching: Matching, fields: Iterable[str]) -> tuple[int, dict[str, Counter[str]], IdSet]:
        """How many matches there are, and with each value of each field; and a set that holds at least those."""
        fields, query = list(fields), matching.query
        has_user_data = any(
            papers and not papers.is_endless
            for f in fields
            if f in user_data.FIELDS
            for papers in self.user[f].values()
        )
        if matching.among != EVERY or has_user_data:
            unfiltered = self.ids(query)
            found = unfiltered & matching.among
            groups = {field: (self.user if field in user_data.FIELDS else self._columns)[field] for field in fields}
            counts = {
                field: +Counter({value: len(found & papers) for value, papers in groups[field].items()})
                for field in fields
            }
            is_most = 3 * len(found) > 2 * len(unfiltered)  # dropping the others is then quicker than naming these
            return len(found), counts, matching.among if is_most else found
        total, counts = 0, {field: Counter() for field in fields}
        columns = [field for field in fields if field not in user_data.FIELDS]
        request = {field: {"terms": {"field": field, "size": _MOST_VALUES // len(columns)}} for field in columns}
        for part in self._parts:
            answers = part.searcher.aggregate(
                self._current(part, query), request | {"total": {"value_count": {"field": "id"}}}
            )
            total += int(answers["total"]["value"])
            for field in columns:
                for bucket in answers[field]["buckets"]:
                    value = bucket["key"]
                    counts[field][value if isinstance(value, str) else str(int(value))] += bucket["doc_count"]
        return total, counts | ({"status": +Counter(new=total)} if "status" in counts else {}), EVERY
