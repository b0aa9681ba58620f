"""Texts as counts of their terms: word stems, and pairs of neighbouring stems."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from shortlist.db.caches.bulk_reads import PaperText
from shortlist.db.store import Store
from shortlist.errors import ShortlistError
from shortlist.system.log import logged
from shortlist.text.language.folding import stem, words
from shortlist.text.markup.maths import readable

SLOTS = 2**21  # a term is known by its hash, so that no vocabulary has to be kept
COUNTS = np.dtype([("slot", "<u4"), ("count", "u1")])
READ_CHARS = 6_000  # of an abstract, so that a pasted full text costs no more than a long abstract


def slot(term: str) -> int:
    return crc32(term.encode()) % SLOTS


def terms_in(stems: Sequence[str]) -> list[str]:
    return [*stems, *map(" ".join, pairwise(stems))]


def lines_of(text: PaperText) -> list[str]:
    """A title counts twice."""
    return [text.title, text.title, *text.keywords.splitlines(), text.abstract[:READ_CHARS]]


def counted(lines: Iterable[str]) -> bytes:
    """An array of `COUNTS`. No pair spans two lines."""
    counts = Counter(slot(term) for line in lines for term in terms_in(list(map(stem, words(readable(line))))))
    return np.array([(each, min(count, 255)) for each, count in counts.items()], COUNTS).tobytes()


def of_papers(store: Store, ids: Sequence[int]) -> list[bytes]:
    """Each paper's counts. They are kept beside the library, since counting takes far longer than ranking."""
    (cache := store.vector_cache).follow()
    found = cache.get("terms", ids)
    made = {text: counted(lines_of(text)) for text in store.reads.texts(set(ids).difference(found))}
    if made and cache.is_writable:
        with logged(ShortlistError):  # a full disk makes ranking slow, not impossible
            cache.keep("terms", made)
    found |= {text.id: data for text, data in made.items()}
    return [found.get(paper, b"") for paper in ids]


def tf_idf(texts: Sequence[bytes]) -> tuple[NDArray[np.intp], NDArray[np.intp], NDArray[np.float64]]:
    """The sparse matrix of the texts' weights, as rows, slots and values. Each row has length 1."""
    counts = np.frombuffer(b"".join(texts), COUNTS)
    rows = np.repeat(np.arange(len(texts)), [len(text) // COUNTS.itemsize for text in texts])
    slots = counts["slot"].astype(np.intp)
    idf = 1 + np.log((1 + len(texts)) / np.arange(1, len(texts) + 2))
    values = (1 + np.log(np.arange(256).clip(1)))[counts["count"]] * idf[np.bincount(slots)[slots]]
    return rows, slots, values / np.sqrt(np.bincount(rows, values**2))[rows]
