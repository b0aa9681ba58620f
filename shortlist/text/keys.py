"""Citation keys."""

import re
from collections.abc import Iterator, Sequence
from itertools import count, product
from string import ascii_lowercase

from shortlist import limits
from shortlist.text.folding import STOP_WORDS, letters, words
from shortlist.text.names import surname

_VALID = re.compile(r"\w[\w:./+&'-]*")


def is_valid_key(key: str) -> bool:
    """Whether BibTeX can read it, and it cannot be taken for an id or an option."""
    return len(key) <= limits.NAME_CHARS and bool(_VALID.fullmatch(key)) and not key.isdigit()


def suggested_key(title: str, authors: Sequence[str], year: int | None) -> str:
    """Such as `vaswani2017attention`, or `deeptage2025` where no author is known."""
    telling = (w for w in words(title) if len(w) > 1 and w not in STOP_WORDS and w.isascii() and not w.isdigit())
    word = next(telling, "")[:24]
    name = letters(surname(authors[0]))[:24] if authors else ""
    if name and name.isascii() and not name.isdigit():
        return f"{name}{year or ''}{word}"
    return f"{word or 'paper'}{year or ''}"


def variants(key: str) -> Iterator[str]:
    """`key`, then `key` with "a", "b", ... "aa" and so on, without end."""
    for length in count():
        for suffix in product(ascii_lowercase, repeat=length):
            yield key + "".join(suffix)
