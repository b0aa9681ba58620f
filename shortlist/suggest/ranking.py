"""Putting a scope's papers in the order in which the user should meet them."""

from collections.abc import Iterable, Sequence
from itertools import count

from shortlist.search.snapshot import Matching, Snapshot
from shortlist.suggest import candidates
from shortlist.suggest.taste import Profile, Taste
from shortlist.suggest.vectors import Vectors

_TURN = 5  # one place in this many goes to the interests that the others neglect
_POOL = 300  # papers compared closely
_SIDE_POOL = 80
_TERMS = 80
_SPREAD = 30  # places chosen for variety: a sample is varied enough after them


def _in_turns(turns: Sequence[Iterable[int]], start: int, limit: int) -> list[int]:
    """Take a paper from each in rotation. One that has run out is passed over."""
    sources = [iter(turn) for turn in turns]
    chosen: dict[int, None] = {}
    dry: set[int] = set()
    for place in count(start):
        if len(chosen) >= limit or len(dry) == len(sources):
            break
        paper = next((each for each in sources[place % len(sources)] if each not in chosen), None)
        if paper is None:
            dry.add(place % len(sources))
        else:
            chosen[paper] = None
    return list(chosen)


class Ranking:
    def __init__(self, snapshot: Snapshot, vectors: Vectors, taste: Taste, scope: Matching) -> None:
        self._snapshot, self._vectors, self._taste, self._scope = snapshot, vectors, taste, scope

    def best(self, limit: int) -> list[int]:
        """The best `limit` ids. Every fifth goes to a neglected interest.

        Places are counted from the number of decisions, so that this holds for a caller who takes one at a time.
        """
        taste = self._taste
        if not taste.kept and not taste.interests:
            return self._spread(limit)
        if not taste.kept:
            turns = [self._with_main_words(taste.like({interest: 1}), limit) for interest in taste.interests]
            chosen = _in_turns(turns, taste.decisions, limit)
            return chosen if len(chosen) == limit else list(dict.fromkeys(chosen + self._spread(limit)))[:limit]
        main = self._ranked_by(taste.overall(), self._scope, _POOL, limit)
        coming = list(self._vectors.get(main[: _TURN - 1]).values())
        if not (neglected := taste.neglected(coming)):
            return main[:limit]
        side = self._with_main_words(neglected, 0)[: _SIDE_POOL // 4]
        return _in_turns([*[main] * (_TURN - 1), side], taste.decisions, limit)

    def _with_main_words(self, profile: Profile, limit: int) -> list[int]:
        """The best papers that have one of the profile's main words. An interest with none left loses its turn."""
        return self._ranked_by(profile, candidates.having(self._scope, profile.strongest(_TERMS)), _SIDE_POOL, limit)

    def _ranked_by(self, profile: Profile, scope: Matching, pool: int, limit: int) -> list[int]:
        """The best `pool` by the profile's score, and any others up to `limit` in the index's order."""
        found = candidates.closest(self._snapshot, scope, profile.strongest(4 * _TERMS), _TERMS, max(pool, limit))
        scores = {paper: profile.score(vector) for paper, vector in self._vectors.get(found[:pool]).items()}
        return sorted(scores, key=lambda paper: -scores[paper]) + found[pool:]

    def _spread(self, limit: int) -> list[int]:
        """A varied sample: each paper is the one least like those before it and those dismissed."""
        found = candidates.sample(self._snapshot, self._scope, max(_POOL // 2, limit))
        pool = self._vectors.get(found[: _POOL // 2])
        disliked = self._taste.overall().disliked
        # A paper with few or odd words resembles nothing, and would always win without its typicality as divisor.
        likeness = {paper: vector.dot(disliked) + 1e-6 for paper, vector in pool.items()}
        chosen: list[int] = []
        while likeness and len(chosen) < min(limit, _SPREAD):
            chosen.append(min(likeness, key=lambda paper: likeness[paper] / (pool[paper].typicality ** 2 + 1e-9)))
            del likeness[chosen[-1]]
            weights = dict(pool[chosen[-1]].items())
            for paper in likeness:
                likeness[paper] += pool[paper].dot(weights)
        return list(dict.fromkeys(chosen + found))[:limit]
