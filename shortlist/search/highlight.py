"""Finding a search's words again in the text that is shown."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import islice

from shortlist.search.query import Phrase, Query
from shortlist.search.term_expansion import Word
from shortlist.text.language.folding import STOP_WORDS, UNSPACED, is_ideograph, stem, words

_UNSPACED = "".join("-".join(ends) for ends in UNSPACED)
_SIGNS = "\u064b-\u065f\u0900-\u0963\u0970-\u0dff"  # the vowels of Arabic and Indic words, which are no letters to `re`
_folded = lru_cache(maxsize=20_000)(words)


def _continues_a_word(text: str, at: int) -> bool:
    before = text[at - 1 : at]
    is_letter = before.isalnum() or (not before.isascii() and bool(re.match(f"[{_SIGNS}]", before)))
    return is_letter and not is_ideograph(before) and not is_ideograph(text[at])


@dataclass(frozen=True, slots=True)
class Marks:
    """What to highlight."""

    phrases: frozenset[tuple[str, ...]] = frozenset()  # of stems; most are one word long
    prefixes: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.phrases or self.prefixes)

    def find(self, text: str) -> list[tuple[int, int]]:
        """The start and end of each match, in order."""
        found = [_with_phrase(text, phrase) for phrase in self.phrases]
        return sorted(set().union(*found, *(_with_prefix(text, prefix) for prefix in self.prefixes)))


@lru_cache(maxsize=2_000)  # a typed letter changes only the last word, and most papers stay on screen
def _with_phrase(text: str, phrase: tuple[str, ...]) -> list[tuple[int, int]]:
    spans = []
    for start in _possible_starts(text, re.sub(r"(?<=.)(ie|[eil])$", "", phrase[0])):  # a stem's end may be made up
        ahead = list(islice(_words_from(text, start), len(phrase)))
        if tuple(stem(word) for word, _ in ahead) == phrase:
            spans.append((start, ahead[-1][1]))
    return spans


def _with_prefix(text: str, prefix: str) -> list[tuple[int, int]]:
    firsts = ((start, *next(_words_from(text, start), ("", 0))) for start in _possible_starts(text, prefix))
    return [(start, end) for start, word, end in firsts if word.startswith(prefix)]


def _words_from(text: str, start: int) -> Iterator[tuple[str, int]]:
    """Each word, folded, with its end."""
    while found := _word().search(text, start):
        start = found.end()
        for each in _folded(found[0]):
            yield each, start


@cache
def _word() -> re.Pattern[str]:
    return re.compile(rf"(?=\w)[{_UNSPACED}]|(?:[^\W_{_UNSPACED}]+|[{_SIGNS}])+(?:\+\+|#)?")


def _possible_starts(text: str, head: str) -> Iterator[int]:
    """The words that may begin with `head` once they are folded, so that most words of an abstract need no stemming."""
    is_language = "plusplus".startswith(head[1:]) or "sharp".startswith(head[1:])  # "c++" is folded to "cplusplus"
    head = head[0] if is_language else head.partition("plusplu")[0] or head
    lowered, at = text.encode("ascii", "replace").lower().decode(), -1  # it keeps each character in its place
    while (at := lowered.find(head, at + 1)) >= 0:
        if not (at and lowered[at - 1].isalnum()) and not _continues_a_word(text, at):
            yield at
    if not text.isascii():
        yield from (start for start, word in _accented_words(text) if word.startswith(head))


@lru_cache(maxsize=256)
def _accented_words(text: str) -> list[tuple[int, str]]:
    """Where each word with a letter beyond ASCII starts, and its first folded word."""
    found = (each for each in _word().finditer(text) if not each[0].isascii())
    return [(each.start(), word) for each in found for word in _folded(each[0])[:1]]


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
