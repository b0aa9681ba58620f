"""Finding the papers that are worth comparing closely."""

from collections import Counter
from collections.abc import Iterable
from heapq import nlargest
from math import log

from tantivy import Occur, Query

from shortlist.db.caches.bulk_reads import PaperText
from shortlist.db.caches.id_set import IdSet
from shortlist.db.tables.papers import Papers
from shortlist.search.engine import Search
from shortlist.search.query import parse
from shortlist.search.snapshot import Matching, Part, Snapshot, any_of
from shortlist.suggest.terms import lines_of
from shortlist.text.language.folding import words
from shortlist.text.language.vague_words import root
from shortlist.text.markup.maths import readable

_MAIN_WORDS = 40
_IN_TITLE = 0.5  # added for a word in the title


def matching(snapshot: Snapshot, papers: Papers, text: str) -> tuple[Matching, int]:
    """The full matches of a search, and their number."""
    search = Search(snapshot, papers, parse(text), {})
    total, _ = search.count([])  # first, because counting settles how misspelt words are read
    return search.matching(), total


def both(scope: Matching, other: Query) -> Matching:
    return Matching(Query.boolean_query([(Occur.Must, scope.query), (Occur.Must, other)]), scope.among)


def main_words(snapshot: Snapshot, texts: Iterable[PaperText]) -> dict[str, float]:
    """The stems that best tell these texts from the library's, with their weights."""
    weights: dict[str, float] = {}
    for text in texts:
        counts = Counter(filter(None, map(root, words(readable("\n".join(lines_of(text)))))))
        for stem, count in counts.items():
            weights[stem] = weights.get(stem, 0) + 1 + log(count)
    return {stem: weight * snapshot.idf("text", stem) for stem, weight in weights.items()}


def by_words(snapshot: Snapshot, weights: dict[str, float], among: IdSet, limit: int) -> dict[int, float]:
    """The scores of the `limit` papers that best match the heaviest stems, by BM25. Best first."""
    shared = (stem for stem in weights if snapshot.frequency("text", stem) > 1)
    stems = nlargest(_MAIN_WORDS, shared, key=weights.__getitem__) or list(weights)[:_MAIN_WORDS]

    def scored(part: Part) -> Query:
        wanted = [
            part.weighted(field, stem, share * weights[stem] * snapshot.idf("text", stem))
            for stem in stems
            for field, share in (("text", 1), ("title_stems", _IN_TITLE))
        ]
        return any_of(wanted)

    return {paper: score for score, paper in snapshot.best(scored, limit, among)}
