"""Pairs that may be one paper, which an import does not merge on its own."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations

from rapidfuzz import fuzz

from shortlist.db.store import Store
from shortlist.importers.record import DuplicatePair
from shortlist.matching import rules
from shortlist.matching.titles import is_common_title, numbered_apart
from shortlist.model import Paper
from shortlist.text.language.folding import STOP_WORDS, words

_ALIKE = 88  # of 100
_LARGEST_GROUP = 40


def _groups(titles: dict[int, str]) -> Iterator[list[int]]:
    """Papers whose titles share two of their three rarest words, which one typo or added word leaves true."""
    telling = {paper: set(title.split()) - STOP_WORDS for paper, title in titles.items()}
    spread = Counter(word for title in telling.values() for word in title)
    groups = defaultdict(list)
    for paper, title in telling.items():
        rarest = sorted(sorted((w for w in title if spread[w] > 1), key=lambda w: (spread[w], w))[:3])
        for shared in combinations(rarest, 2) if len(rarest) > 1 else [tuple(rarest)]:
            groups[shared].append(paper)
    return (group for group in groups.values() if 1 < len(group) <= _LARGEST_GROUP)


def _likeness(first: Paper, second: Paper) -> int | None:
    """How alike two papers are, from 0 to 100, or None if they are plainly different."""
    if numbered_apart(first.title, second.title) or is_common_title(first.title):
        return None
    by_title = fuzz.token_sort_ratio(" ".join(words(first.title)), " ".join(words(second.title)))
    by_abstract = fuzz.ratio(first.abstract[:3000], second.abstract[:3000]) if first.abstract else 0
    if {first.kind, second.kind} & set(rules.PARTS_OF_BOOKS):  # they may all carry the book's blurb
        by_abstract = min(by_abstract, by_title)
    if first.authors and second.authors and not rules.authors_agree(first, second):
        unlikely_by_chance = not (first.abstract and second.abstract) and len(words(first.title)) > 4
        doubtful = by_title >= 97 and (by_abstract >= 70 or unlikely_by_chance)
    else:
        doubtful = max(by_title, by_abstract) >= _ALIKE
    return round(max(by_title, by_abstract)) if doubtful else None


def find(store: Store) -> list[DuplicatePair]:
    """The doubtful pairs, likeliest first."""
    papers, imports = store.papers, store.imports
    titles = {paper: " ".join(words(title)) for paper, title in papers.titles()}
    candidates = {pair for group in _groups(titles) for pair in combinations(group, 2)}
    candidates = {(a, b) for a, b in candidates if fuzz.token_set_ratio(titles[a], titles[b]) >= _ALIKE}
    for group in imports.sharing_a_fingerprint(_LARGEST_GROUP):
        candidates.update(combinations(group, 2))
    pairs = []
    for ids in sorted(candidates - imports.distinct_pairs()):
        if len(both := papers.get(ids)) == 2 and (likeness := _likeness(*both)) is not None:
            pairs.append(DuplicatePair(both[0], both[1], likeness))
    return sorted(pairs, key=lambda pair: -pair.likeness)
