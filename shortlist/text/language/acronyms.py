"""Acronyms that a text defines, as in "Spiking Neural Networks (SNNs)"."""

import re
from collections.abc import Iterator

from shortlist.text.language.folding import STOP_WORDS, words

_IN_BRACKETS = re.compile(r"\(([A-Z][A-Za-z]{0,6}[A-Z])s?\)")
_LOOK_BACK = 100


def _spells(acronym: str, phrase: list[str]) -> bool:
    """Each word gives its initial, and may give more letters. Only a stop word may give none."""
    if not phrase or not acronym:
        return not phrase and not acronym
    word, rest = phrase[0], phrase[1:]
    if word in STOP_WORDS and _spells(acronym, rest):
        return True
    if word[0] != acronym[0]:
        return False
    remaining = iter(word[1:])
    for used in range(1, min(len(acronym), 3) + 1):
        if _spells(acronym[used:], rest):
            return True
        if used < len(acronym) and acronym[used] not in remaining:
            break
    return False


def definitions(text: str) -> Iterator[tuple[str, list[str]]]:
    """Each acronym, in lower case and singular, with the folded words of its long form."""
    for found in _IN_BRACKETS.finditer(text):
        acronym = found[1].lower()
        before = words(text[max(0, found.start() - _LOOK_BACK) : found.start()])
        for length in sorted(range(2, len(acronym) + 3), key=lambda n: abs(n - len(acronym))):
            phrase = before[-length:]
            if phrase and phrase[0][0] == acronym[0] and phrase[0] not in STOP_WORDS and _spells(acronym, phrase):
                yield acronym, phrase
                break
