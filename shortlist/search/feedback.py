"""Widening a question with the words that its best answers share."""

from collections import Counter
from collections.abc import Sequence

from shortlist.model import Paper
from shortlist.search.snapshot import Snapshot
from shortlist.text.folding import STOP_WORDS, words
from shortlist.text.stemming import stem

ANSWERS = 8  # how many of the best hits are read
_TERMS = 25


def shared_terms(snapshot: Snapshot, answers: Sequence[tuple[float, Paper]]) -> dict[str, float]:
    """Stems with weights that sum to 1. A hit counts by how close its score is to the best."""
    shares: Counter[str] = Counter()
    weights: dict[str, float] = {}
    for score, paper in answers:
        terms = Counter(stem(word) for word in words(f"{paper.title} {paper.abstract}") if word not in STOP_WORDS)
        trust = (score / answers[0][0]) ** 3 / max(terms.total(), 1)
        shares.update(terms.keys())
        for each, count in terms.items():
            weights[each] = weights.get(each, 0) + trust * count
    telling = {each: weight * snapshot.idf("text", each) for each, weight in weights.items() if shares[each] > 1}
    best = sorted(telling, key=lambda each: -telling[each])[:_TERMS]
    total = sum(telling[each] for each in best)
    return {each: telling[each] / total for each in best}
