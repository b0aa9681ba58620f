"""What is read from one PDF, and a few numbers by which it is known again after it has been marked or revised."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from heapq import nsmallest
from zlib import crc32

from shortlist.db.caches.pdf_text import PdfText
from shortlist.model import Highlight


@dataclass(frozen=True, slots=True)
class Recognised:
    """The paper that a PDF seems to be. What could not be read is empty."""

    title: str = ""
    authors: tuple[str, ...] = ()
    year: int | None = None
    abstract: str = ""
    doi: str = ""
    arxiv_id: str = ""
    venue: str = ""
    is_supplement: bool = False
    doubt: str = ""  # why the user should look at it


@dataclass(frozen=True, slots=True)
class Contents:
    path: str
    stamp: str  # its size and time when it was read
    digest: str = ""
    signature: str = ""
    problem: str = ""  # why it could not be read, worded to follow its name
    text: PdfText | None = None
    highlights: list[Highlight] = field(default_factory=list)
    recognised: Recognised = Recognised()


_KEPT = 32  # of the hashes of its runs of three words, the smallest
READ_PAGES = 30
_SHARED = 0.3  # two versions of a paper share far more, and two papers of one journal far less


def signature(stems: Sequence[str], identifier: bytes = b"", picture: bytes = b"") -> str:
    """Of a file's pages, the identifier that its maker gave it, and for a scan the picture of its first pages."""
    words = " ".join(stems[:READ_PAGES]).split()
    runs = {crc32(" ".join(words[at : at + 3]).encode()) for at in range(max(len(words) - 2, bool(words)))}
    marks = [f"{each:08x}" for each in nsmallest(_KEPT, runs)] or [f"scan{crc32(picture):08x}"]
    return " ".join([identifier.hex()[:64] or "-", *marks])


def are_alike(first: str, second: str) -> bool:
    """Whether two signatures are of one document. Identifiers count only for a scan, since templates repeat them."""
    (our_id, *ours), (their_id, *theirs) = first.split(), second.split()
    if our_id == their_id != "-" and "scan" in first + second:
        return True
    sample = sorted({*ours, *theirs})[:_KEPT]
    return sum(each in ours and each in theirs for each in sample) >= _SHARED * len(sample)
