"""What there is to learn from: the user's decisions overall, or those for one list."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta

from shortlist.db.caches.id_set import id_groups, spread
from shortlist.db.store import Store
from shortlist.model import KEPT_STATUSES
from shortlist.search.user_data import BATCH_TAG
from shortlist.text.display import one_line

_MOST = 400  # of the latest examples, for and against
_AT_ONCE = 20  # more papers marked in one step were not judged one by one
_HALF_LIFE = timedelta(days=7)  # of a decision, counted back from the latest
_FADED = 1 / 16  # a decision that counts for less is only background
_BACKGROUND = 0.5  # what all of the background counts together, for and against
_BACKGROUND_READ = 100
_BY_RATING = {1: -1.0, 2: -0.5, 4: 1.5, 5: 2.0}


@dataclass(frozen=True, slots=True)
class Taste:
    verdicts: dict[int, float]  # by paper, oldest first: how far it counts for (above 0) or against
    texts: tuple[str, ...]  # interests or a description, each of which counts as a kept paper

    @property
    def liked(self) -> list[int]:
        return [paper for paper, verdict in self.verdicts.items() if verdict > 0]

    def __bool__(self) -> bool:
        """Whether anything is known to be wanted."""
        return bool(self.texts or self.liked)


def separate_interests(text: str) -> list[str]:
    return list(dict.fromkeys(filter(None, map(one_line, re.split(r"[,;\n]", text)))))


def _moment(stored: str | None) -> float | None:
    with suppress(TypeError, ValueError, OverflowError):  # another tool may have written anything
        return datetime.fromisoformat(str(stored)).timestamp()
    return None


def overall(store: Store) -> Taste:
    """What the user is deciding now, over a faint background of their library and their old decisions."""
    judged = store.states.judged()
    at_once = Counter(since for _, _, since, _ in judged)
    moments = {since: _moment(since) for since, papers in at_once.items() if papers <= _AT_ONCE}
    latest = max(filter(None, moments.values()), default=0)
    own = [paper for papers in id_groups(store, "own").values() for paper in papers]
    background = dict.fromkeys([*own, *(paper for paper, _ in store.reads.chosen_by_tag(BATCH_TAG))], 1.0)
    current = {}
    for paper, status, since, rating in judged:
        verdict = -1.0 if status == "dismissed" else _BY_RATING.get(rating or 0, float(status in KEPT_STATUSES))
        weight = 0.5 ** ((latest - (moments.get(since) or latest)) / _HALF_LIFE.total_seconds())
        if verdict and since in moments and weight >= _FADED:
            current[paper] = verdict * weight
        elif verdict:
            background[paper] = verdict
    verdicts: dict[int, float] = {}
    for sign in (1, -1):
        faint = spread((p for p, v in background.items() if v * sign > 0 and p not in current), _BACKGROUND_READ)
        verdicts |= {paper: sign * _BACKGROUND / len(faint) for paper in faint}
        verdicts |= dict([each for each in current.items() if each[1] * sign > 0][-_MOST:])
    return Taste(verdicts, tuple(separate_interests(store.settings.get("interests", ""))))


def of_list(store: Store, name: str) -> Taste:
    lists = store.lists
    verdicts = dict.fromkeys(lists.passed_ids(name)[-_MOST:], -1.0)
    verdicts |= dict.fromkeys(list(lists.remarks(name))[-_MOST:], 1.0)
    return Taste(verdicts, tuple(filter(None, [lists.get(name).description])))
