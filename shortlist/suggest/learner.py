"""The one learner: ridge regression from a paper's terms and embedding to +1 for wanted and -1 for unwanted.

Its first two constants are ASReview's, for its linear SVM. With so strong a penalty every example is inside that
SVM's margin, so the two give the same ranking, and this takes one linear solve.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from shortlist.meaning.embeddings import Floats, unit
from shortlist.suggest.terms import SLOTS, tf_idf

Vector = NDArray[np.float64]
_TRUST = 0.22  # in the examples, against keeping every weight small
_WANTED = 9.8  # how much the wanted examples weigh together, beside the unwanted
_MEANING = 0.15  # how much likeness in meaning counts, beside likeness in terms


def _solve(times_matrix: Callable[[Vector], Vector], target: Vector) -> Vector:
    """By conjugate gradients, which never needs the matrix itself."""
    answer, residual, direction = np.zeros_like(target), target, target
    for _ in range(100):
        if (error := residual @ residual) <= 1e-8 * (target @ target):
            break
        step = error / (direction @ (product := times_matrix(direction)))
        answer, residual = answer + step * direction, residual - step * product
        direction = residual + (residual @ residual) / error * direction
    return answer


@dataclass(frozen=True, slots=True)
class Fit:
    scores: Vector  # of each text of the space
    weights: Vector  # of each slot


class Space:
    """Some texts, in which terms are weighed by how rare they are among them, and meaning by how it departs."""

    def __init__(self, terms: Sequence[bytes], embeddings: Floats | None) -> None:
        self._size = len(terms)
        self._rows, self._slots, self._values = tf_idf(terms)
        self._meanings = np.zeros((self._size, 0), np.float32)
        if embeddings is not None:
            has_one = np.count_nonzero(embeddings, axis=1) > 0
            self._meanings = unit(embeddings - embeddings[has_one].mean(axis=0)) * has_one[:, None]

    def fit(self, verdicts: Sequence[float]) -> Fit:
        """Learn from the first texts. A verdict's sign says whether the text is wanted, and its size how surely."""
        size, sureness = len(verdicts), np.abs(verdicts)
        is_wanted = np.sign(verdicts) > 0
        shares = sureness * np.where(is_wanted, _WANTED, 1) / np.bincount(is_wanted, sureness)[is_wanted.astype(int)]
        root = np.sqrt(_TRUST * shares * sureness.sum() / shares.sum())
        end = np.searchsorted(self._rows, size)
        rows, values, meanings = self._rows[:end], self._values[:end], self._meanings[:size]
        used, columns = np.unique(self._slots[:end], return_inverse=True)

        def likeness(amounts: Vector) -> Vector:
            """Each example's likeness to the examples, each taken by its amount. The 1 in each pair is an intercept."""
            in_terms = np.bincount(rows, values * np.bincount(columns, values * amounts[rows])[columns], size)
            return np.asarray(in_terms + _MEANING * meanings @ (amounts @ meanings) + amounts.sum())

        amounts = root * _solve(lambda each: each + root * likeness(root * each), root * np.sign(verdicts))
        weights = np.zeros(SLOTS)
        weights[used] = np.bincount(columns, values * amounts[rows])
        scores = np.bincount(self._rows, self._values * weights[self._slots], self._size)
        return Fit(scores + _MEANING * self._meanings @ (amounts @ meanings).astype(np.float32), weights)

    def terms(self, row: int) -> dict[int, float]:
        """One text's weight in each of its slots."""
        start, end = np.searchsorted(self._rows, [row, row + 1])
        return dict(zip(self._slots[start:end].tolist(), self._values[start:end].tolist(), strict=True))

    def likeness(self, row: int, first: int) -> Vector:
        """How like one text each of the `first` texts is."""
        own, end = np.zeros(SLOTS, np.float32), np.searchsorted(self._rows, first)
        terms = self.terms(row)
        own[list(terms)] = list(terms.values())
        in_terms = np.bincount(self._rows[:end], self._values[:end] * own[self._slots[:end]], first)
        return np.asarray(in_terms + _MEANING * self._meanings[:first] @ self._meanings[row])
