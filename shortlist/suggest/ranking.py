"""Putting some papers in the order of a taste."""

from collections.abc import Sequence
from itertools import zip_longest

import numpy as np

from shortlist.db.caches.bulk_reads import PaperText
from shortlist.db.caches.id_set import IdSet, spread
from shortlist.db.store import Store
from shortlist.meaning.embeddings import Embeddings, unit
from shortlist.search.snapshot import Snapshot
from shortlist.suggest import candidates, terms
from shortlist.suggest.learner import Space
from shortlist.suggest.taste import Taste

_WHOLE = 4_000  # papers: from more, those worth scoring are picked first
_PICKED = 1_000  # in each of three ways
_LATEST = 12  # kept papers by which they are picked
_SAMPLE = 200  # papers from which a varied few are taken
_STAND_INS = 30  # papers that count as one unwanted paper, until there is a real one
_RESEMBLANCE = 0.06  # unrelated abstracts of one field score about half of that
_WORTH_NAMING = 0.09


def _worth_scoring(store: Store, snapshot: Snapshot, embeddings: Embeddings, taste: Taste, among: IdSet) -> list[int]:
    """Those closest to the taste in words, those closest in meaning, and any others, against which to weigh terms."""
    if len(among) <= _WHOLE:
        return list(among)
    latest = taste.liked[-_LATEST:]
    texts = [*store.reads.texts(latest), *(PaperText(0, text, "", "") for text in taste.texts)]
    found = list(candidates.by_words(snapshot, candidates.main_words(snapshot, texts), among, _PICKED))
    if (rows := embeddings.of(latest + found[:1], taste.texts)) is not None:
        found += embeddings.closest(unit(rows.sum(axis=0)), among, _PICKED)
    return list(dict.fromkeys(found + spread(among, _PICKED)))


def varied(store: Store, taste: Taste, among: IdSet, limit: int) -> list[int]:
    """For when nothing is known to be wanted: each paper is the least like those before it and those dismissed."""
    pool, shown = spread(among, max(_SAMPLE, limit)), list(taste.verdicts)[-_LATEST:]
    counts = terms.of_papers(store, pool[:_SAMPLE] + shown)
    space, size = Space(counts, None), len(pool[:_SAMPLE])
    # A paper of few words is like no other, and would always win.
    lengths = np.array([len(each) for each in counts[:size]])
    likeness = (lengths < lengths.sum() / max(size, 1) / 2) * 1e3 + sum(
        space.likeness(row, size) for row in range(size, len(counts))
    )
    chosen = []
    for _ in range(min(limit, size, _LATEST)):
        chosen.append(pool[row := int(likeness.argmin())])
        likeness = likeness + space.likeness(row, size)
        likeness[row] = np.inf
    return list(dict.fromkeys(chosen + pool))[:limit]


class Ranking:
    """`scores` has the best of the papers `among` some, best first. `also` are scored in any case."""

    def __init__(
        self,
        store: Store,
        snapshot: Snapshot,
        embeddings: Embeddings,
        taste: Taste,
        among: IdSet,
        also: Sequence[int] = (),
    ) -> None:
        pool = list(dict.fromkeys([*_worth_scoring(store, snapshot, embeddings, taste, among), *also]))
        examples = list(taste.verdicts.items())
        if not any(verdict < 0 for _, verdict in examples):
            stand_ins = spread(pool, _STAND_INS)
            examples += [(paper, -1 / len(stand_ins)) for paper in stand_ins]
        ids, texts = [paper for paper, _ in examples] + pool, len(taste.texts)
        rows = embeddings.of(ids, taste.texts)
        self._space = Space(
            [terms.counted([text]) for text in taste.texts] + terms.of_papers(store, ids),
            None if rows is None else np.roll(rows, texts, axis=0),
        )
        self._fit = self._space.fit([1.0] * texts + [verdict for _, verdict in examples])
        self._examples = [(0, 1.0)] * texts + examples
        self._row = {paper: row for row, paper in enumerate(pool, len(self._examples))}
        scores = self._fit.scores[len(self._examples) :]
        order = np.argsort(-scores, kind="stable").tolist()
        if texts > 1 and not taste.liked:
            order = self._in_turns(order, texts, len(taste.verdicts))
        self.scores = {pool[at]: float(scores[at]) for at in order}

    def _in_turns(self, order: list[int], interests: int, decisions: int) -> list[int]:
        """Each paper goes to the interest that it is most like, and the interests take turns. The rest follow."""
        size = len(self._examples) + len(order)
        likeness = np.array([self._space.likeness(row, size)[len(self._examples) :] for row in range(interests)])
        nearest, is_close = likeness.argmax(axis=0), likeness.max(axis=0) >= _RESEMBLANCE
        turns = [[at for at in order if is_close[at] and nearest[at] == each] for each in range(interests)]
        turns = turns[decisions % interests :] + turns[: decisions % interests]
        return list(dict.fromkeys([*(at for turn in zip_longest(*turns) for at in turn if at is not None), *order]))

    def parts(self, paper: int) -> dict[int, float]:
        """What each of a paper's terms adds to its score, by slot."""
        own = self._space.terms(self._row[paper])
        return dict(zip(own, (self._fit.weights[list(own)] * list(own.values())).tolist(), strict=True))

    def resembled(self, paper: int) -> int | None:
        """The kept paper that is most like this one, if any is close."""
        likeness = self._space.likeness(self._row[paper], len(self._examples))
        kept = {each: likeness[row] for row, (each, verdict) in enumerate(self._examples) if each and verdict > 0}
        close = [each for each in kept if each != paper and kept[each] >= _WORTH_NAMING]
        return max(close, key=kept.__getitem__, default=None)
