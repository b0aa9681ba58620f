"""Hashes by which an import finds, in constant time, the few stored papers that a record could be.

They are stored, so how they are made is part of the library's format.
"""

from hashlib import blake2b

from shortlist.model import Paper
from shortlist.text.folding import letters
from shortlist.text.maths import readable

MATCHED_FIELDS = frozenset({"title", "abstract", "doi", "arxiv_id", "url"})
_SHORTEST_ABSTRACT = 80  # letters: anything shorter may be a placeholder


def _hashed(text: str) -> int:
    """A signed 64-bit hash, whose lowest bit is set only for a whole record."""
    number = int.from_bytes(blake2b(text.encode(), digest_size=8).digest(), signed=True)
    return number | 1 if text.startswith("whole:") else number & ~1


def is_whole(fingerprint: int) -> bool:
    """Whether it stands for a whole record. Only one paper has such a fingerprint, in any library."""
    return bool(fingerprint & 1)


def title_letters(paper: Paper) -> str:
    return letters(readable(paper.title))


def abstract_letters(paper: Paper) -> str:
    """The abstract's letters and digits, or "" if it is too short to identify the paper."""
    text = letters(paper.abstract)
    return text if len(text) >= _SHORTEST_ABSTRACT else ""


def fingerprints(paper: Paper) -> list[int]:
    """One for the whole record, and then one for each id, the abstract and the title."""
    title, abstract = "" if paper.title_derived else title_letters(paper), abstract_letters(paper)
    ids = {"doi": paper.doi, "arxiv": paper.arxiv_id, "openreview": paper.openreview_id}
    exact_title = "" if paper.title_derived and paper.abstract else paper.title
    venue, details = paper.venue_full or paper.venue, sorted(paper.details.items())
    whole = (exact_title, paper.authors, venue, paper.year, paper.url, *ids.values(), details)
    marks = {"whole": f"{whole}{abstract or paper.abstract}", **ids, "abstract": abstract, "title": title}
    return [_hashed(f"{kind}:{value}") for kind, value in marks.items() if value]


def findable_by(paper: Paper) -> list[int]:
    """The fingerprints of a paper that the user has edited: all but that of a whole record."""
    return fingerprints(paper)[1:]


def user_data_fingerprint(paper: Paper) -> int:
    """A hash of the tags, note, status and rating that came with a record, so that they are taken in only once."""
    return _hashed(f"brought:{paper.title, paper.tags, paper.note, paper.status, paper.status_at, paper.rating}")
