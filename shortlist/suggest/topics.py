"""The main topics of a search: phrases that are common in it, typical of titles, and not found together."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import chain
from math import log2, sqrt

from shortlist.db.caches.id_set import spread
from shortlist.db.store import Store
from shortlist.search.snapshot import Snapshot
from shortlist.search.term_expansion import phrase
from shortlist.suggest import candidates
from shortlist.suggest.explaining import Stems, phrases
from shortlist.text.language.folding import stem, words

_SAMPLE = 2_500  # papers whose titles are read
_FEW = 150  # papers: their titles share too little, so their abstracts are read too
_READ_CHARS = 3_000
_TRIED = 6  # phrases looked up in the index for each topic wanted
_WHOLE = 0.6  # a phrase in this share of the papers is the search itself, not a topic within it
_FRAGMENT = 0.6  # a phrase is part of a longer one that has this share of its papers
_SAME = 0.6  # share of the smaller topic's papers
_ONE_WORD = 0.1
_WORD = re.compile(r"[^\W_]+(?:\+\+|#)?")


@dataclass(frozen=True, slots=True)
class Topic:
    label: str
    query: str  # added to the search, it selects the topic
    papers: int  # how many the search then gives


def _label(spellings: Counter[str]) -> str:
    """The commonest spelling, with capitals only where they are more than a title's."""
    plain: Counter[str] = Counter()
    for spelled, n in spellings.items():
        plain[
            _WORD.sub(lambda word: word[0].lower() if word[0].istitle() and word[0].isalpha() else word[0], spelled)
        ] += n
    return plain.most_common(1)[0][0].strip("-")


def _common(store: Store, ids: list[int]) -> dict[str, tuple[int, set[int]]]:
    """Each label that several papers have, with its number of words and those papers."""
    holders: dict[Stems, set[int]] = defaultdict(set)
    spellings: dict[Stems, list[str]] = defaultdict(list)
    titled: set[Stems] = set()
    for paper, title, abstract, _ in store.reads.texts(ids):
        of_title = list(phrases(title))
        titled.update(stems for stems, _ in of_title)
        for stems, spelled in chain(of_title, phrases(abstract[:_READ_CHARS]) if len(ids) <= _FEW else ()):
            holders[stems].add(paper)
            spellings[stems].append(spelled)
    shared = {stems: papers for stems, papers in holders.items() if len(papers) > 1}
    fragments = {
        part
        for stems, papers in shared.items()
        if stems in titled
        for cut in range(1, len(stems))
        for part in (stems[cut:], stems[:cut])
        if len(papers) >= _FRAGMENT * len(shared.get(part, ()))
    }
    return {
        _label(Counter(spellings[stems])): (len(stems), papers)
        for stems, papers in shared.items()
        if stems not in fragments and len(papers) <= max(_WHOLE * len(ids), 2)
    }


def topics(store: Store, snapshot: Snapshot, query: str, limit: int) -> list[Topic]:
    """Up to `limit` topics of the query's full matches, the largest first."""
    scope, total = candidates.matching(snapshot, store.papers, query)
    common = _common(store, spread(snapshot.ids(scope.query, scope.among), _SAMPLE))
    found = {label: tuple(map(stem, words(label))) for label in common}

    def promise(label: str) -> float:
        rarest = min(snapshot.frequency("text", each) for each in found[label]) or 1
        titled = min(
            snapshot.frequency("title_stems", each) / (snapshot.frequency("text", each) or 1) for each in found[label]
        )
        lift = max(len(common[label][1]) / min(total, _SAMPLE) * snapshot.size / rarest, 1)
        return len(common[label][1]) * titled * log2(1 + lift) * (1 if common[label][0] > 1 else _ONE_WORD)

    scores, within = {}, {}
    for label in sorted(common, key=lambda label: (-promise(label), label))[: _TRIED * limit]:
        anywhere = phrase("text", found[label])
        within[label] = snapshot.ids(candidates.both(scope, anywhere).query, scope.among)
        inside = len(within[label])
        if max(1, min(total // 50, 10)) < inside < total and inside <= max(_WHOLE * total, 2):
            everywhere = inside if total >= snapshot.size else snapshot.count(anywhere)
            titled = snapshot.count(phrase("title_stems", found[label])) / everywhere
            lift = max(inside / total * snapshot.size / everywhere, 1)
            words_weight = 1 if common[label][0] > 1 else _ONE_WORD * min(sqrt(lift), 5)
            scores[label] = inside * titled**2 * log2(1 + lift) ** 2 * words_weight, inside

    chosen: list[Topic] = []
    for label in sorted(scores, key=lambda label: -scores[label][0]):
        papers = scores[label][1]
        if (
            scores[label][0]
            and len(chosen) < limit
            and not any(
                len(within[label] & within[other.label]) > _SAME * min(papers, other.papers) for other in chosen
            )
        ):
            chosen.append(Topic(label, f'"{label}"', papers))
    return sorted(chosen, key=lambda topic: -topic.papers)
