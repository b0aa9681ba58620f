"""One order from two: how well papers match in words, and how near they are in meaning."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from shortlist.db.caches.id_set import IdSet
from shortlist.meaning.embeddings import Embeddings, Floats, unit
from shortlist.text.markup.maths import readable

POOL = 200  # papers nearest in meaning that compete with those that words found
_MEANING = 2  # beside words, whose scores spread twice as far
_ANSWERS = 3  # best papers, toward which a question is moved before it is asked again
_UNRELATED = 0.25  # a cosine below which meaning alone is no reason to show a paper
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[A-Z])|\n")
_MOST_SENTENCES = 12


def fused(embeddings: Embeddings, vector: Floats, by_words: Mapping[int, float], among: IdSet) -> dict[int, float]:
    """The best papers `among` some, each with a score up to 1: a mean of its two, each as a share of the best."""
    ids = list(dict.fromkeys([*by_words, *embeddings.closest(vector, among, POOL)]))
    if (rows := embeddings.of(ids)) is None:
        return dict(by_words)
    in_words = np.array([by_words.get(paper, 0) for paper in ids])
    cosines = rows @ vector
    is_embedded = rows.any(axis=1)
    is_related = (in_words > 0) | (cosines >= _UNRELATED)
    in_words = in_words / max(in_words.max(), 1e-9)
    in_meaning = np.where(is_embedded, np.maximum(cosines, 0) / max(cosines.max(), _UNRELATED), in_words)
    scores = (in_words + _MEANING * in_meaning) / (1 + _MEANING)
    return {ids[at]: float(scores[at]) for at in np.argsort(-scores, kind="stable") if is_related[at]}


def answers(embeddings: Embeddings, question: str, by_words: Mapping[int, float], among: IdSet) -> dict[int, float]:
    """The scores of the papers that best answer `question`, best first."""
    if not (embeddings.are_there and embeddings.can_encode()):
        return dict(by_words)
    vector = embeddings.of_text(question)
    first = list(fused(embeddings, vector, by_words, among))[:_ANSWERS]
    if (rows := embeddings.of(first)) is None:
        return dict(by_words)
    return fused(embeddings, unit(vector + rows.mean(axis=0) / 2), by_words, among)


def nearest_sentence(embeddings: Embeddings, question: str, texts: Sequence[str]) -> str:
    sentences = [each for text in texts for each in _SENTENCE_END.split(readable(text)) if each.strip()]
    wanted = embeddings.of_text(question)
    return max(sentences[:_MOST_SENTENCES], key=lambda each: float(embeddings.of_text(each) @ wanted), default="")
