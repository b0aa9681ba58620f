"""Finding a search's words again in the text that is shown."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from shortlist.search.query import Phrase, Query
from shortlist.search.term_expansion import Word
from shortlist.text.language.folding import STOP_WORDS, UNSPACED, is_ideograph, stem, words

_UNSPACED = "".join("-".join(ends) for ends in UNSPACED)
_SIGNS = "\u064b-\u065f\u0900-\u0963\u0970-\u0dff"  # the vowels of Arabic and Indic words, which are no letters to `re`
_WORD = rf"(?=\w)[{_UNSPACED}]|(?:[^\W_{_UNSPACED}]|[{_SIGNS}])+(?:\+\+|#)?"
_NOT_ASCII = re.compile(r"[^\W\x00-\x7f]")
_folded = lru_cache(maxsize=20_000)(words)


def _continues_a_word(text: str, at: int) -> bool:
    before = text[at - 1 : at]
    return (
        (before.isalnum() or bool(re.match(f"[{_SIGNS}]", before)))
        and not is_ideograph(before)
        and not is_ideograph(text[at])
    )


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
        longest, beginnings = max(map(len, self.phrases), default=1), _beginnings(self.phrases)
        spans, word = set(), re.compile(_WORD)
        for start in _possible_starts(text, _heads(self)):
            ahead = islice(word.finditer(text, start), longest)
            roots: tuple[str, ...] = ()
            for each, end in ((each, found.end()) for found in ahead for each in _folded(found[0])):
                roots += (stem(each),)
                if roots in self.phrases or (len(roots) == 1 and each.startswith(self.prefixes)):
                    spans.add((start, end))
                if roots not in beginnings:
                    break
        return sorted(spans)


@lru_cache(maxsize=16)
def _beginnings(phrases: frozenset[tuple[str, ...]]) -> set[tuple[str, ...]]:
    return {phrase[:length] for phrase in phrases for length in range(1, len(phrase))}


@lru_cache(maxsize=16)
def _heads(marks: Marks) -> set[str]:
    """How the matching words begin. A stem's end may not be in the word, and "c++" is folded to "cplusplus"."""
    heads = {re.sub(r"(?<=.)(ie|[eil])$", "", phrase[0]) for phrase in marks.phrases} | set(marks.prefixes)
    return {head[0] if "plusplus".startswith(head[1:]) or "sharp".startswith(head[1:]) else head for head in heads}


def _possible_starts(text: str, heads: set[str]) -> Iterator[int]:
    """The words where a match may start, so that most words of an abstract need no stemming."""
    lowered = text.encode("ascii", "replace").lower().decode()  # it keeps each character in its place
    for head in heads:
        at = -1
        while (at := lowered.find(head, at + 1)) >= 0:
            if not (at and lowered[at - 1].isalnum()) and not _continues_a_word(text, at):
                yield at
    for found in () if text.isascii() else _NOT_ASCII.finditer(text):
        at = found.start()
        while at and _continues_a_word(text, at):
            at -= 1
        yield at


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
