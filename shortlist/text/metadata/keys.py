"""Citation keys."""

import re
from collections.abc import Iterator, Sequence
from itertools import count, product
from string import ascii_lowercase

from shortlist import limits
from shortlist.text.language.folding import STOP_WORDS, letters, words
from shortlist.text.metadata.names import surname

_CITABLE = re.compile(r'[^\s,{}%#\\~"`]+')


def is_citable(key: str) -> bool:
    r"""Whether `\cite` and BibTeX can both read it."""
    return len(key) <= limits.NAME_CHARS and bool(_CITABLE.fullmatch(key)) and key.isprintable()


def is_valid_key(key: str) -> bool:
    """Whether it is citable, and cannot be taken for an id or an option."""
    return is_citable(key) and not key.isdigit() and not key.startswith("-")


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
