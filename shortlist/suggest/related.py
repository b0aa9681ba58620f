"""Papers like some given ones, and the tags that such papers have."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import islice

from shortlist.db.caches.id_set import IdSet, spread
from shortlist.db.store import Store
from shortlist.meaning.embeddings import Embeddings, unit
from shortlist.meaning.fusion import POOL, fused
from shortlist.search.snapshot import Snapshot
from shortlist.suggest import candidates
from shortlist.text.language.folding import words
from shortlist.text.language.vague_words import root

_MOST_READ = 100  # of the given papers
_VOTERS = 30
_NAMED = 1.0  # what a tag gains when the paper uses its words, beside all the votes together


class Likeness:
    """Likeness to all of some papers: a search for their main words, and for the mean of their meanings."""

    def __init__(self, store: Store, snapshot: Snapshot, embeddings: Embeddings, ids: Sequence[int]) -> None:
        self._snapshot, self._embeddings, self._ids = snapshot, embeddings, ids
        read = spread(ids, _MOST_READ)
        self._words = candidates.main_words(snapshot, store.reads.texts(read))
        self._meanings = embeddings.of(read)

    def closest(self, among: IdSet, limit: int) -> dict[int, float]:
        """The scores of the closest papers `among` some, closest first."""
        scores = candidates.by_words(self._snapshot, self._words, among, max(limit, POOL))
        if self._meanings is not None:
            scores = fused(self._embeddings, unit(self._meanings.sum(axis=0)), scores, among)
        return dict(islice(scores.items(), limit))

    def tags(self, taggings: Sequence[tuple[int, str]]) -> list[str]:
        """Tags that not all of the papers have yet, the likeliest first."""
        chosen = set(self._ids)
        tagged = IdSet.of(paper for paper, _ in taggings if {paper} != chosen)
        voters = {paper: score**2 for paper, score in self.closest(tagged, _VOTERS).items()}
        total, length = sum(voters.values()) or 1, sum(weight**2 for weight in self._words.values()) ** 0.5 or 1
        uses = Counter(tag for _, tag in taggings)
        scores = {tag: _NAMED * _named(tag, self._words) / length * n / (n + 2) for tag, n in uses.items()}
        for paper, tag in taggings:
            scores[tag] += voters.get(paper, 0) / total
        present = Counter(tag for paper, tag in taggings if paper in chosen)
        return sorted(
            (tag for tag in scores if scores[tag] and present[tag] < len(chosen)), key=lambda tag: -scores[tag]
        )


def _named(tag: str, weights: Mapping[str, float]) -> float:
    """How prominent the tag's own words are in the paper: 0 unless it has them all."""
    stems = list(filter(None, map(root, words(tag.rpartition("/")[2]))))
    return min((weights.get(stem, 0.0) for stem in stems), default=0.0) * len(stems)
