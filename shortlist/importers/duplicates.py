"""Pairs that may be one paper, which an import does not merge on its own, and merging them by hand."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

from shortlist.db.imports import Imports
from shortlist.db.lists import Lists
from shortlist.db.papers import Papers
from shortlist.db.store import Store
from shortlist.errors import ShortlistError
from shortlist.importers import matching
from shortlist.importers.merging import Merger
from shortlist.model import Paper
from shortlist.text.folding import STOP_WORDS, words

_ALIKE = 88  # of 100
_LARGEST_GROUP = 40


@dataclass(frozen=True, slots=True)
class Pair:
    first: Paper
    second: Paper
    likeness: int  # 0 to 100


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


class Duplicates:
    def __init__(self, store: Store) -> None:
        self._store, self._papers, self._imports = store, Papers(store), Imports(store)

    def find(self) -> list[Pair]:
        """The doubtful pairs, likeliest first."""
        from rapidfuzz import fuzz

        titles = {paper: " ".join(words(title)) for paper, title in self._papers.titles()}
        candidates = {pair for group in _groups(titles) for pair in combinations(group, 2)}
        candidates = {(a, b) for a, b in candidates if fuzz.token_set_ratio(titles[a], titles[b]) >= _ALIKE}
        for group in self._imports.sharing_a_fingerprint(_LARGEST_GROUP):
            candidates.update(combinations(group, 2))
        pairs = []
        for ids in sorted(candidates - self._imports.distinct_pairs()):
            if len(papers := self._papers.get(ids)) < 2:
                continue
            first, second = papers
            if matching.numbered_apart(first.title, second.title) or matching.is_common_title(first.title):
                continue
            by_title = fuzz.token_sort_ratio(titles.get(first.id, ""), titles.get(second.id, ""))
            by_abstract = fuzz.ratio(first.abstract[:3000], second.abstract[:3000]) if first.abstract else 0
            if {first.kind, second.kind} & set(matching.PARTS_OF_BOOKS):  # they may all carry the book's blurb
                by_abstract = min(by_abstract, by_title)
            if first.authors and second.authors and not matching.authors_agree(first, second):
                unlikely_by_chance = not (first.abstract and second.abstract) and len(words(first.title)) > 4
                doubtful = by_title >= 97 and (by_abstract >= 70 or unlikely_by_chance)
            else:
                doubtful = max(by_title, by_abstract) >= _ALIKE
            if doubtful:
                pairs.append(Pair(first, second, round(max(by_title, by_abstract))))
        return sorted(pairs, key=lambda pair: -pair.likeness)

    def merge(self, keep: int, drop: int) -> None:
        """Paper `keep` gains all that `drop` had, both notes included, and `drop` goes."""
        if keep == drop:
            raise ShortlistError("A paper cannot be merged with itself. Name two papers.")
        with self._store.action("merge two papers"):
            kept, dropped = self._papers.one(keep), self._papers.one(drop)
            merger, lists = Merger(self._store), Lists(self._store)
            merger.describe(kept, dropped, self._papers.corrected(drop))
            merger.bring(kept, dropped)
            self._imports.hand_over(drop, keep)
            entries = lists.holding([keep, drop])
            remarks = {entry.name: entry.remark for entry in entries.get(keep, [])}
            for entry in entries.get(drop, []):
                remark = " / ".join(dict.fromkeys(filter(None, (remarks.get(entry.name), entry.remark))))
                lists.add(entry.name, [keep], remark)
                if entry.name not in remarks:
                    order = list(lists.remarks(entry.name))
                    lists.move(entry.name, [keep], order.index(drop) - order.index(keep))
            self._papers.remove([drop])

    def keep_apart(self, first: int, second: int) -> None:
        """Never offer this pair again."""
        self._papers.require([first, second])
        self._imports.mark_distinct(first, second)
