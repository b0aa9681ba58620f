"""What the user's decisions say that they want: Rocchio's profile, kept up to date one decision at a time."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from heapq import nlargest
from math import log, sqrt
from statistics import fmean

from shortlist.db.bulk_reads import BulkReads
from shortlist.db.states import States
from shortlist.db.store import Store
from shortlist.suggest.vectors import Vector, Vectors, Weights, blend

_MOST_KEPT = 1_500  # only the latest are read
_MOST_DISMISSED = 400
_BULK = 100  # a tag on more undecided papers than this names a batch, as `import --tag` does, not a liking
_BY_RATING = {1: -1.0, 2: -0.5, 4: 1.5, 5: 2.0}
_AGAINST = 0.5  # weight of the dismissed papers' mean vector, where that of the kept papers has 1
_COMMON = 0.65  # the same for the whole library's mean
_HALF_LIFE = 10  # kept papers, after which a typed interest counts as one of them and not as two
_RECENT = 20  # decisions that count as just shown
_NEGLECTED = 12  # kept papers that make up the profile of a neglected interest
_UNDERSERVED = 0.6  # of the mean likeness to what was just shown: below it, kept papers count as neglected
_TERMS = 4_000  # of the kept papers, in the overall profile
_RARE = 0.002  # a mean weight below which two means are too small to compare


def verdicts(store: Store) -> dict[int, float]:
    """How far each paper counts for (above 0) or against, oldest first. One that was put off has 0."""
    judged = States(store).judged()
    labelled = {paper for paper, status, _, tagged in judged if tagged and status in ("new", "later")}
    if len(labelled) > _BULK:
        taggings = [(paper, tag) for paper, tag in BulkReads(store).taggings() if paper in labelled]
        sizes = Counter(tag for _, tag in taggings)
        labelled = {paper for paper, tag in taggings if sizes[tag] <= _BULK}
    found = {}
    for paper, status, rating, _ in judged:
        if status == "dismissed":
            found[paper] = -1.0
        elif rating in _BY_RATING:
            found[paper] = _BY_RATING[rating]
        elif status not in ("new", "later") or paper in labelled:
            found[paper] = 1.0
        elif status == "later":
            found[paper] = 0.0
    return found


class _Sum:
    """A weighted sum of vectors that is changed only by what joined or left it."""

    def __init__(self) -> None:
        self.weights: Weights = {}
        self.holders: Counter[str] = Counter()  # how many members have each term
        self.members: dict[Vector, float] = {}
        self._left = 0

    def set_members(self, members: dict[Vector, float]) -> None:
        leaving = [(vector, times) for vector, times in self.members.items() if members.get(vector) != times]
        self._left += len(leaving)
        if self._left > len(members):  # starting again also clears the terms that have sunk to nothing
            self.weights, self.holders, self.members, self._left, leaving = {}, Counter(), {}, 0, []
        for vector, times in leaving:
            vector.add_to(self.weights, -times)
            self.holders.subtract(vector.terms)
        for vector, times in members.items():
            if self.members.get(vector) != times:
                vector.add_to(self.weights, times)
                self.holders.update(vector.terms)
        self.members = members

    @property
    def total(self) -> float:
        return sum(self.members.values())


@dataclass(frozen=True, slots=True)
class Profile:
    """Term weights that score a paper: what is liked, less what is disliked and what is usual."""

    liked: Mapping[str, float]
    disliked: Mapping[str, float]
    usual: Mapping[str, float]
    shares: tuple[float, float, float]  # what each of the three is multiplied by

    def score(self, vector: Vector) -> float:
        liked, disliked, usual = self.shares
        return liked * vector.dot(self.liked) - disliked * vector.dot(self.disliked) - usual * vector.typicality

    def weight(self, term: str) -> float:
        liked, disliked, usual = self.shares
        against = disliked * self.disliked.get(term, 0) + usual * self.usual.get(term, 0)
        return liked * self.liked.get(term, 0) - against

    def strongest(self, terms: int) -> Weights:
        return {term: self.weight(term) for term in nlargest(terms, self.liked, key=self.liked.__getitem__)}


class Taste:
    def __init__(self, store: Store, vectors: Vectors) -> None:
        self._store, self._vectors = store, vectors
        self._liked, self._disliked = _Sum(), _Sum()
        self._recent: list[Vector] = []
        self._length = 1.0
        self.kept: dict[int, Vector] = {}
        self.interests: list[Vector] = []
        self.decisions = 0

    def update(self, interests: Sequence[str]) -> None:
        judged = verdicts(self._store)
        self.decisions = len(judged)
        self.kept = self._vectors.get([paper for paper in judged if judged[paper] > 0][-_MOST_KEPT:])
        dismissed = self._vectors.get([paper for paper in judged if judged[paper] < 0][-_MOST_DISMISSED:])
        self._recent = list(self._vectors.get(list(judged)[-_RECENT:]).values())
        self.interests = [vector for vector in map(self._vectors.of, interests) if vector.terms]
        faded = 2 * _HALF_LIFE / (_HALF_LIFE + len(self.kept))
        self._liked.set_members(
            {vector: judged[paper] for paper, vector in self.kept.items()} | dict.fromkeys(self.interests, faded)
        )
        self._disliked.set_members({vector: -judged[paper] for paper, vector in dismissed.items()})
        read = [*self.kept.values(), *dismissed.values()]
        self._length = max(fmean(vector.length for vector in read), 1.0) if read else float("inf")

    def _profile(self, liked: Weights, total: float) -> Profile:
        shares = 1 / (total or 1), _AGAINST / (self._disliked.total or 1), _COMMON / self._length
        return Profile(liked, self._disliked.weights, self._vectors.usual, shares)

    def overall(self) -> Profile:
        """The profile of all decisions. A term weighs more if several kept papers have it and the others do not."""
        liked, holders, disliked, usual = (
            self._liked.weights,
            self._liked.holders,
            self._disliked.weights,
            self._vectors.usual,
        )
        per_liked, per_disliked, per_usual = self._profile(liked, self._liked.total).shares
        agreed = 1 + 0.5 / min(len(self._liked.members) or 1, 5)
        sharpened = {}
        for term in nlargest(_TERMS, liked, key=liked.__getitem__):
            pro = max(per_liked * liked[term], 0) * agreed * holders[term] / (holders[term] + 0.5)
            con = per_disliked * disliked.get(term, 0) + per_usual * usual.get(term, 0)
            # The profile takes `con` off again, as it does for every other term.
            sharpened[term] = con + (pro - con) * sqrt(abs(log((pro + _RARE) / (con + _RARE))))
        return self._profile(sharpened, 1)

    def like(self, members: Mapping[Vector, float]) -> Profile:
        """The profile of someone who kept only `members`."""
        return self._profile(blend(members.items()), sum(members.values()))

    def neglected(self, coming: Sequence[Vector]) -> Profile | None:
        """The profile of the kept papers that are far less like what was just shown, or is `coming`, than the rest."""
        shown, members = {*self._recent, *coming}, self._liked.members
        seen = blend((vector, 1) for vector in shown)
        served = {each: 0.01 + max(each.dot(seen) - (each in shown), 0) / max(len(shown), 1) for each in members}
        need = {each: members[each] * served[each] ** -3 for each in members}
        if not need or fmean(served.values(), list(need.values())) > _UNDERSERVED * fmean(served.values()):
            return None
        return self.like({each: need[each] for each in nlargest(_NEGLECTED, need, key=need.__getitem__)})
