"""Asking the index for the few hundred papers that are worth comparing closely."""

from collections.abc import Mapping
from heapq import nlargest, nsmallest

from tantivy import Occur, Query

from shortlist.db.papers import Papers
from shortlist.search.engine import Search
from shortlist.search.query import parse
from shortlist.search.snapshot import Matching, Part, Snapshot, any_of, term

_MAIN_WORDS = 10
_IN_TITLE = 0.5  # added for a word in the title


def matching(snapshot: Snapshot, papers: Papers, text: str) -> tuple[Matching, int]:
    """The full matches of a search, and their number."""
    search = Search(snapshot, papers, parse(text), {})
    total, _ = search.count([])  # first, because counting settles how misspelt words are read
    return search.matching(), total


def both(scope: Matching, other: Query) -> Matching:
    return Matching(Query.boolean_query([(Occur.Must, scope.query), (Occur.Must, other)]), scope.among)


def having(scope: Matching, weights: Mapping[str, float]) -> Matching:
    """The papers of `scope` that have any of the few heaviest stems."""
    stems = nlargest(_MAIN_WORDS, (stem for stem in weights if " " not in stem), key=weights.__getitem__)
    return both(scope, any_of([term("text", stem) for stem in stems]))


def closest(snapshot: Snapshot, scope: Matching, weights: Mapping[str, float], terms: int, limit: int) -> list[int]:
    """`limit` papers of `scope`, if it has that many, by BM25 on the heaviest `terms` stems."""
    stems = nlargest(terms, (stem for stem in weights if " " not in stem), key=weights.__getitem__)
    boosts = {stem: weights[stem] * snapshot.idf("text", stem) for stem in stems if weights[stem] > 0}

    def scored(part: Part) -> Query:
        wanted = [
            (Occur.Should, part.weighted(field, stem, share * boost))
            for stem, boost in boosts.items()
            for field, share in (("text", 1), ("title_stems", _IN_TITLE))
        ]
        return Query.boolean_query([(Occur.Must, Query.const_score_query(scope.query, 0)), *wanted])

    return [paper for _, paper in snapshot.best(scored, limit, scope.among)]


def sample(snapshot: Snapshot, scope: Matching, size: int) -> list[int]:
    """Papers from all over `scope`, the same ones each time."""
    ids = snapshot.ids(scope.query, scope.among)
    return nsmallest(size, ids, key=lambda paper: paper * 0x9E3779B1 & 0xFFFFFFFF)  # Fibonacci hashing
