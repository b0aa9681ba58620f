"""Finding a search's words again in the text that is shown."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from shortlist.search.documents import stem
from shortlist.search.query import Phrase, Query
from shortlist.search.reading import Word
from shortlist.text.folding import STOP_WORDS, words

_CJK = "\u3040-\u30ff\u3400-\u9fff"
_WORD = rf"[{_CJK}]|[^\W_{_CJK}]+(?:\+\+|#)?"  # slow to compile, and the shell never highlights
_folded = lru_cache(maxsize=20_000)(words)


@dataclass(frozen=True, slots=True)
class Marks:
    """What to highlight."""

    phrases: frozenset[tuple[str, ...]] = frozenset()  # of stems; most are one word long
    prefixes: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.phrases or self.prefixes)

    def find(self, text: str) -> list[tuple[int, int]]:
        """The start and end of each match, in order."""
        if not self:
            return []
        tokens = [(word, found.span()) for found in re.finditer(_WORD, text) for word in _folded(found[0])]
        stems = [stem(word) for word, _ in tokens]
        starts = {phrase[0] for phrase in self.phrases}
        spans = {span for word, span in tokens if word.startswith(self.prefixes)}
        for at, root in enumerate(stems):
            if root in starts:
                ends = [at + len(p) for p in self.phrases if tuple(stems[at : at + len(p)]) == p]
                spans.update((tokens[at][1][0], tokens[end - 1][1][1]) for end in ends)
        return sorted(spans)


def marks_for(query: Query, read: Iterable[Word]) -> Marks:
    phrases: set[tuple[str, ...]] = set()
    prefixes = []
    for word in read:
        phrases.update(word.phrases)
        if word.bound:
            phrases.add(word.bound)
        elif word.needed:
            phrases.update((stem(each),) for each in (word.typed, *word.corrections))
            if word.prefix and len(word.typed) > 1 and word.typed not in STOP_WORDS:
                prefixes.append(word.typed)
    for clause in query.clauses:
        if isinstance(clause, Phrase) and not clause.negated and clause.field != "source":
            phrases.update(tuple(map(stem, choice)) for choice in clause.choices)
    return Marks(frozenset(phrases), tuple(prefixes))
