"""Hashes by which an import finds, in constant time, the few stored papers that a record could be.

They are stored, so how they are made is part of the library's format.
"""

from hashlib import blake2b

from shortlist.matching.places import place_of
from shortlist.matching.titles import core
from shortlist.model import Paper
from shortlist.text.language.folding import letters
from shortlist.text.metadata.names import surname

CANDIDATES = 12  # per fingerprint: a thousand papers titled "Editorial" must not meet each other
_SHORTEST_ABSTRACT = 80  # letters: anything shorter may be a placeholder


# The details that tell one record from another.
_TELLING = frozenset(
    """volume number pages publisher address edition series chapter month isbn issn school institution organization
    howpublished note pmid primaryclass editor comment version""".split()
)


def _hashed(text: str) -> int:
    """A signed 64-bit hash, whose lowest bit is set only for a whole record."""
    number = int.from_bytes(blake2b(text.encode(), digest_size=8).digest(), signed=True)
    return number | 1 if text.startswith("whole:") else number & ~1


def is_whole(fingerprint: int) -> bool:
    """Whether it stands for a whole record. Only one paper has such a fingerprint, in any library."""
    return bool(fingerprint & 1)


def title_letters(paper: Paper) -> str:
    return letters(core(paper.title))


def abstract_letters(paper: Paper) -> str:
    """The abstract's letters and digits, or "" if it is too short to identify the paper."""
    text = letters(paper.abstract)
    return text if len(text) >= _SHORTEST_ABSTRACT else ""


def _in_print(paper: Paper) -> dict[str, str]:
    """What finds a paper in a journal whatever its title: where it starts, and who wrote in its volume or year."""
    if _TELLING.isdisjoint(paper.details) and (paper.abstract or not paper.kind):
        return {}
    place, author = place_of(paper), letters(surname(paper.authors[0])) if paper.authors else ""
    marks = {"page": f"{place.volume} {place.first_page}" if place.volume and place.first_page else ""}
    marks["volume"] = f"{author} {place.volume}" if author and place.volume else ""
    return marks | {"author": author and f"{author} {paper.year} {letters(paper.venue or '')[:1]}"}


def fingerprints(paper: Paper) -> list[int]:
    """One for the whole record, and then one for each id, the abstract, the title and the place in print."""
    title, abstract = "" if paper.title_derived else title_letters(paper), abstract_letters(paper)
    ids = {"doi": paper.doi, "arxiv": paper.arxiv_id, "openreview": paper.openreview_id}
    exact_title = "" if paper.title_derived and paper.abstract else paper.title
    venue = paper.venue_full or paper.venue
    details = sorted(each for each in paper.details.items() if each[0] in _TELLING)
    whole = (exact_title, paper.authors, venue, paper.year, paper.url, *ids.values(), details)
    marks = {"whole": f"{whole}{abstract or paper.abstract}", **ids, "abstract": abstract, "title": title}
    marks |= _in_print(paper)
    return [_hashed(f"{kind}:{value}") for kind, value in marks.items() if value]


def of_file(digest: str) -> int:
    return _hashed(f"whole:file {digest}")


def findable_by(paper: Paper) -> list[int]:
    """The fingerprints of a paper that the user has edited: all but that of a whole record."""
    return fingerprints(paper)[1:]


def user_data_fingerprint(paper: Paper) -> int:
    """A hash of the tags, note, status and rating that came with a record, so that they are taken in only once."""
    return _hashed(f"brought:{paper.title, paper.tags, paper.note, paper.status, paper.status_at, paper.rating}")


def of_brought(paper: Paper, *what: object) -> int:
    """A hash of anything else that came with a record, such as a file or a place on a list, for the same purpose."""
    return _hashed(f"brought:{paper.title, *what}")
