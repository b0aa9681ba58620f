"""Papers like a given one, and the tags that such papers have."""

from collections import Counter
from collections.abc import Sequence
from heapq import nlargest

from shortlist.id_set import IdSet
from shortlist.search.schema import EVERY_PAPER
from shortlist.search.snapshot import Matching, Snapshot, term
from shortlist.suggest import candidates
from shortlist.suggest.vectors import Vector, Vectors, Weights, blend, root
from shortlist.text.folding import words

_TERMS = 40
_POOL = 100
_VOTERS = 30
_CHANCE = 0.03  # about as alike as two unrelated papers of one field
_NAMED = 1.0  # what a tag gains when the paper uses its words, beside all the votes together


def similar(snapshot: Snapshot, vectors: Vectors, paper_id: int, own: Vector, limit: int) -> list[int]:
    weights = dict(own.items())
    found = candidates.closest(snapshot, Matching(term("labels", EVERY_PAPER)), weights, _TERMS, max(_POOL, limit + 1))
    pool = vectors.get(paper for paper in found if paper != paper_id)
    cosines = {paper: cosine for paper, vector in pool.items() if (cosine := vector.dot(weights)) > 0}
    return nlargest(limit, cosines, key=cosines.__getitem__)


def _named(tag: str, weights: Weights) -> float:
    """How prominent the tag's own words are in the paper: 0 unless it has them all."""
    stems = list(filter(None, map(root, words(tag.rpartition("/")[2]))))
    return min((weights.get(stem, 0.0) for stem in stems), default=0.0) * len(stems)


def tags(snapshot: Snapshot, vectors: Vectors, ids: Sequence[int], taggings: Sequence[tuple[int, str]]) -> list[str]:
    """Tags that not all of the papers have yet, the likeliest first."""
    own, chosen = vectors.get(ids[:_POOL]), set(ids)
    weights = blend((vector, 1 / len(own)) for vector in own.values())
    tagged = Matching(term("labels", EVERY_PAPER), IdSet.union(snapshot.user["tag"].values()))
    found = candidates.closest(snapshot, tagged, weights, _TERMS, _POOL + len(own))
    cosines = {paper: vector.dot(weights) for paper, vector in vectors.get(found).items()}
    if len(chosen) == 1:
        cosines.pop(ids[0], None)
    closest = nlargest(_VOTERS, cosines, key=cosines.__getitem__)
    voters = {paper: cosines[paper] ** 2 for paper in closest if cosines[paper] > _CHANCE}
    total = sum(voters.values()) or 1
    uses = Counter(tag for _, tag in taggings)
    scores = {tag: _NAMED * _named(tag, weights) * n / (n + 2) for tag, n in uses.items()}
    for paper, tag in taggings:
        scores[tag] += voters.get(paper, 0) / total
    present = Counter(tag for paper, tag in taggings if paper in chosen)
    return sorted((tag for tag in scores if scores[tag] and present[tag] < len(chosen)), key=lambda tag: -scores[tag])
