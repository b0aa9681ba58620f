"""The index as of one moment: the committed part, with the papers changed since laid over it."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from math import log
from typing import Any

import tantivy
from tantivy import Occur, Order, Query

from shortlist.search.schema import schema

_MOST_VALUES = 60_000  # of one facet; tantivy refuses more than 65,000 buckets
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


class Part:
    """The committed index or the overlay, with a cache of its vocabulary."""

    def __init__(self, searcher: tantivy.Searcher) -> None:
        self.searcher = searcher
        self._vocabulary: dict[str, dict[str, int]] = {}

    def weighted(self, field: str, value: str, weight: float) -> Query:
        """BM25 with `weight` in place of this part's own idf, so that scores compare across parts and fields."""
        own = idf(self.searcher.doc_freq(field, value), self.searcher.num_docs)
        return Query.boost_query(Query.term_query(schema(), field, value, "freq"), weight / own)

    def vocabulary(self, start: str) -> dict[str, int]:
        if start not in self._vocabulary:
            self._vocabulary[start] = dict(self.searcher.terms_with_prefix("words", start))
        return self._vocabulary[start]


class Snapshot:
    def __init__(self, main: Part, overlay: Part | None = None, changed: Sequence[int] = ()) -> None:
        self._main = main
        self._parts = [main, overlay] if overlay else [main]
        self._outdated = with_ids(changed) if changed else None
        self.size = max(1, sum(part.searcher.num_docs for part in self._parts) - 1)  # for weights, not for show

    def frequency(self, field: str, value: str) -> int:
        """About how many papers have the term: replaced versions count until they are merged away."""
        return sum(part.searcher.doc_freq(field, value) for part in self._parts)

    def idf(self, field: str, value: str) -> float:
        return idf(self.frequency(field, value), self.size)

    def completions(self, field: str, prefix: str, limit: int | None = None) -> list[tuple[str, int]]:
        """The terms that start with `prefix`, the most frequent first."""
        found: Counter[str] = Counter()
        for part in self._parts:
            found.update(dict(part.searcher.terms_with_prefix(field, prefix, limit=limit)))
        return found.most_common(limit)

    def vocabularies(self, start: str) -> list[dict[str, int]]:
        return [part.vocabulary(start) for part in self._parts]

    def _current(self, part: Part, query: Query) -> Query:
        if part is self._main and self._outdated:
            return Query.boolean_query([(Occur.Must, query), (Occur.MustNot, self._outdated)])
        return query

    def count(self, query: Query) -> int:
        results: list[Any] = [part.searcher.search(self._current(part, query), 1) for part in self._parts]
        return sum(result.count for result in results)

    def _hits(self, query: Callable[[Part], Query], limit: int | None, **order: Any) -> list[tuple[Any, int]]:
        hits: list[tuple[Any, int]] = []
        for part in self._parts:
            searcher = part.searcher
            if most := searcher.num_docs if limit is None else min(limit, searcher.num_docs):
                found = searcher.search(self._current(part, query(part)), most, count=False, **order).hits
                ids: list[Any] = searcher.fast_field_values("id", [address for _, address in found])
                hits += zip((key for key, _ in found), ids, strict=True)
        return hits

    def best(self, query: Callable[[Part], Query], limit: int | None) -> list[tuple[float, int]]:
        """Scores and ids, best first. `query` is built for each part, because it holds weights."""
        return sorted(self._hits(query, limit), key=lambda hit: (-hit[0], hit[1]))[:limit]

    def ordered(self, query: Query, field: str, limit: int | None, *, descending: bool = True) -> list[int]:
        hits = self._hits(lambda _: query, limit, order_by_field=field, order=Order.Desc if descending else Order.Asc)
        return [paper for _, paper in sorted(hits, reverse=descending)[:limit]]

    def facets(self, query: Query, fields: Iterable[str]) -> dict[str, Counter[str]]:
        """How many matches have each value of each field."""
        counts: dict[str, Counter[str]] = {field: Counter() for field in fields}
        request = {field: {"terms": {"field": field, "size": _MOST_VALUES // len(counts)}} for field in counts}
        for part in self._parts:
            for field, answer in part.searcher.aggregate(self._current(part, query), request).items():
                for bucket in answer["buckets"]:
                    value = bucket["key"]
                    counts[field][value if isinstance(value, str) else str(int(value))] += bucket["doc_count"]
        return counts
