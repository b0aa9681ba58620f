"""The phrases of a text that could name a subject."""

import re
from collections.abc import Iterator

from shortlist.text.folding import words
from shortlist.text.maths import readable
from shortlist.text.vague_words import FILLERS, VAGUE, root

Stems = tuple[str, ...]
_LONGEST = 4  # words
_VERB = re.compile(r"[a-z]{3,}[^e]ed|[a-z]{4,}ally")  # or an adverb: no subject's name ends with either
_CLAUSE = re.compile(r"[^\w\s+#-]|\n|\s-+\s")


def _has_letters(token: str) -> bool:
    return any(map(str.isalpha, token)) and (len(token) > 1 or not token.isascii())


def phrases(text: str) -> Iterator[tuple[Stems, str]]:
    """Each run of words with a telling one in it, and its spelling. None begins or ends inside a hyphenated word."""
    for clause in _CLAUSE.split(readable(text)):
        run: list[tuple[Stems, str]] = []
        for token in clause.split():
            stems = tuple(map(root, words(token)))
            if not stems or not all(stems) or stems[-1] in FILLERS or not _has_letters(token):
                run = []
                continue
            run = [(before + stems, f"{spelled} {token}") for before, spelled in run if len(before) < _LONGEST]
            run.append((stems, token))
            if not _VERB.fullmatch(token):
                yield from (each for each in run if not VAGUE.issuperset(each[0]))
