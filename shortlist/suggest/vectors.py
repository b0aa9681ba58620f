"""Papers as TF-IDF vectors of stems and pairs of stems, made on demand and kept until they change."""

from __future__ import annotations

from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice, pairwise, repeat
from math import hypot, log, sqrt
from operator import mul

from shortlist.db.bulk_reads import BulkReads
from shortlist.db.changes import Changes, Checkpoint
from shortlist.db.store import Store
from shortlist.search.snapshot import Snapshot
from shortlist.search.snapshot import term as holding
from shortlist.text.folding import STOP_WORDS, words
from shortlist.text.maths import readable
from shortlist.text.stemming import stem

Weights = dict[str, float]  # a stem, or two separated by a space -> its weight

_TITLE = 3  # times that a word of the title or the keywords counts
_PAIR = 0.5  # beside the geometric mean of its two words
_LONE = 0.01  # a word of one paper alone, such as a method's name, links it to nothing and would only dilute the rest
_READ_CHARS = 6_000  # of an abstract, so that a pasted full text costs no more than a long abstract
_MOST_KEPT = 8_000  # vectors, of about 10 kB each
_MOST_WORDS = 200_000


@dataclass(frozen=True, slots=True, eq=False)
class Vector:
    """A paper's term weights, scaled to length 1."""

    terms: tuple[str, ...]
    values: array[float]
    length: float  # before it was scaled
    typicality: float  # about its mean similarity to the library's papers

    def dot(self, weights: Mapping[str, float]) -> float:
        total: float = sum(map(mul, map(weights.get, self.terms, repeat(0.0)), self.values))
        return total

    def items(self) -> Iterator[tuple[str, float]]:
        return zip(self.terms, self.values, strict=True)

    def add_to(self, weights: Weights, times: float) -> None:
        present = weights.get
        for term, value in self.items():
            weights[term] = present(term, 0.0) + times * value


def blend(parts: Iterable[tuple[Vector, float]]) -> Weights:
    """The weighted sum."""
    weights: Weights = {}
    for vector, times in parts:
        vector.add_to(weights, times)
    return weights


def root(word: str) -> str:
    """The stem of a folded word, or "" for a stop word."""
    return "" if word in STOP_WORDS else stem(word)


class Vectors:
    """A cache of papers' vectors, for one thread at a time. Call `refresh` before each use."""

    def __init__(self, store: Store) -> None:
        self._columns, self._changes = BulkReads(store), Changes(store)
        self._seen = Checkpoint(0, 0)
        self._newest = 0
        self._snapshot: Snapshot
        self._vectors: dict[int, Vector] = {}
        self._roots: dict[str, str] = {}
        self._idf: Weights = {}
        self.usual: Weights = {}  # each stem's mean weight in the library's papers, before scaling

    def refresh(self, snapshot: Snapshot) -> None:
        """Forget what has changed in the library, whoever changed it."""
        self._snapshot, latest = snapshot, self._changes.latest()
        newest = self._columns.newest()  # an import changes every word's weight
        if newest != self._newest or len(self._roots) > _MOST_WORDS or not self._changes.knows(self._seen):
            self._newest, self._vectors, self._roots, self._idf, self.usual = newest, {}, {}, {}, {}
        elif latest != self._seen:
            for paper in self._changes.papers_between(self._seen, latest):
                self._vectors.pop(paper, None)
        self._seen = latest
        for paper in list(islice(self._vectors, max(len(self._vectors) - _MOST_KEPT, 0))):
            del self._vectors[paper]

    def get(self, ids: Iterable[int]) -> dict[int, Vector]:
        """Each paper's vector, in the order asked for. A paper that no longer exists is left out."""
        ids, kept = list(ids), self._vectors
        if missing := [paper for paper in ids if paper not in kept]:
            for paper, title, abstract, keywords in self._columns.texts(missing):
                kept[paper] = self.of(f"{title}\n{keywords}", abstract)
        found = {paper: kept.pop(paper) for paper in dict.fromkeys(ids) if paper in kept}
        kept.update(found)  # the least recently used come first
        return found

    def _stems(self, text: str) -> list[str]:
        found = words(readable(text[:_READ_CHARS]))
        for word in set(found).difference(self._roots):
            term = self._roots[word] = root(word)
            if term and term not in self._idf:
                papers = self._snapshot.frequency("text", term)
                if 1 < papers < 4:  # `frequency` counts a paper again for each version not yet merged away
                    papers = self._snapshot.count(holding("text", term))
                share = min((papers + 1) / (self._snapshot.size + 1), 1)
                self._idf[term] = (1 - log(share)) * (1 if papers > 1 else _LONE)
                self.usual[term] = share * self._idf[term]
        return list(map(self._roots.__getitem__, found))

    def of(self, headings: str, body: str = "") -> Vector:
        """The vector of any text. No pair spans two lines of `headings`."""
        stems = [each for line in headings.splitlines() for each in (*self._stems(line), "")] * _TITLE
        stems += self._stems(body)
        idf, singles, pairs = self._idf, Counter(filter(None, stems)), Counter(filter(all, pairwise(stems)))
        values = [idf[term] * (1 + log(n)) if n > 1 else idf[term] for term, n in singles.items()]
        usual = sum(map(mul, map(self.usual.__getitem__, singles), values))
        values += [_PAIR * sqrt(idf[a] * idf[b]) * (1 + log(n) if n > 1 else 1) for (a, b), n in pairs.items()]
        length = hypot(*values) or 1.0
        scaled = array("f", map(mul, values, repeat(1 / length)))
        return Vector((*singles, *map(" ".join, pairs)), scaled, length, usual / length)
