"""Whether two records, which share a fingerprint, are of one paper."""

import re

from rapidfuzz import fuzz

from shortlist.importers.fingerprints import abstract_letters, title_letters
from shortlist.model import Paper
from shortlist.text.folding import STOP_WORDS, letters, words
from shortlist.text.names import surname

NEAR_YEARS = 2
_NUMBERING = re.compile(r"\d+|[ivx]{1,4}|one|two|three|four|first|second|third|[a-d]")
_NOTICES = frozenset({"erratum", "errata", "corrigendum", "correction", "retraction", "reply", "comment", "addendum"})
_COMMON_TITLES = frozenset(
    """introduction editorial preface foreword conclusion conclusions discussion index contents abstracts
    editor editors guest letter letters review reviews book books news note notes front back matter issue special
    erratum correction corrigendum reply response comment commentary obituary untitled summary overview""".split()
)
PARTS_OF_BOOKS = ("incollection", "inbook")


def authors_agree(first: Paper, second: Paper) -> bool:
    """Whether most of the shorter list's surnames are in the longer one. Missing authors do not agree."""
    fewer, more = sorted((first.authors, second.authors), key=len)
    known = {word for name in more for word in words(name)}
    shared = sum(bool(known.intersection(words(surname(name))[-1:])) for name in fewer)
    return 2 * shared > len(fewer)


def numbered_apart(first: str, second: str) -> bool:
    """Whether two titles differ only as "Part I" and "Part II" do, or as a paper and its erratum."""
    differing = set(words(first)) ^ set(words(second))
    if letters(first) == letters(second):
        return False
    telling = differing - STOP_WORDS - {"part"} or differing & {"i"}
    return bool(differing & _NOTICES) or (bool(telling) and all(_NUMBERING.fullmatch(word) for word in telling))


def is_common_title(title: str) -> bool:
    return set(words(title)) <= _COMMON_TITLES | STOP_WORDS


def _title_likeness(first: Paper, second: Paper) -> float:
    return fuzz.token_set_ratio(" ".join(words(first.title)), " ".join(words(second.title)))


def _one_is_cut_short(first: Paper, second: Paper) -> bool:
    shorter, longer = sorted((title_letters(first), title_letters(second)), key=len)
    return longer.startswith(shorter) and not ("part" in words(first.title) and "part" in words(second.title))


def _abstract_fits(paper: Paper) -> bool:
    """Whether the abstract is about what the title names, as a publisher's stock text would not."""
    telling = {word[:5] for word in words(paper.title) if word not in STOP_WORDS}
    return 2 * len(telling & {word[:5] for word in words(paper.abstract)}) >= max(len(telling), 3)


def _differ(first: object, second: object) -> bool:
    return bool(first and second and first != second)


def _publisher_doi(paper: Paper) -> str | None:
    """The DOI, unless it is a preprint server's, which differs from the published paper's."""
    preprint = ("10.48550/", "10.1101/", "10.2139/", "10.21203/")
    return None if not paper.doi or paper.doi.startswith(preprint) else paper.doi


def _printed_apart(first: Paper, second: Paper) -> bool:
    """Whether they are in the same journal or book, but at different places in it."""

    def place(paper: Paper, detail: str) -> list[str]:
        return re.findall(r"\d+", paper.details.get(detail, ""))[:1]

    return first.venue == second.venue and any(_differ(place(first, d), place(second, d)) for d in ("volume", "pages"))


def _is_own_export(first: Paper, second: Paper) -> bool:
    """Whether two papers with one key agree in all that an export holds, even if they have no authors."""
    told = [(title_letters(p), p.authors, p.year, p.doi, p.url) for p in (first, second)]
    return told[0] == told[1] and not _differ(first.venue, second.venue) and not _printed_apart(first, second)


def same_paper(first: Paper, second: Paper) -> bool:
    if any(getattr(first, id) and getattr(first, id) == getattr(second, id) for id in ("arxiv_id", "openreview_id")):
        return True
    titled = not (first.title_derived or second.title_derived)
    same_doi = bool(first.doi) and first.doi == second.doi
    if titled and numbered_apart(first.title, second.title) and not (same_doi and _one_is_cut_short(first, second)):
        return False
    agree = authors_agree(first, second)
    disagree = bool(first.authors and second.authors) and not agree
    chapters = first.kind in PARTS_OF_BOOKS or second.kind in PARTS_OF_BOOKS
    retitled = titled and _title_likeness(first, second) < 80
    if same_doi:  # chapters may all carry their book's DOI
        return not (retitled and (chapters or disagree or _printed_apart(first, second)))
    if first.key == second.key and _is_own_export(first, second):
        return True
    if _differ(_publisher_doi(first), _publisher_doi(second)) or _differ(first.arxiv_id, second.arxiv_id):
        return False
    # Databases disagree about pages, so they part only papers that could be instalments of a column.
    if _printed_apart(first, second) and (first.year != second.year or retitled or len(words(first.title)) < 5):
        return False
    common = titled and is_common_title(first.title)
    abstracts = abstract_letters(first), abstract_letters(second)
    if abstracts[0] and abstracts[0] == abstracts[1]:
        if not titled or (title_letters(first) == title_letters(second) and not common):
            return True
        if chapters or common or disagree:
            return False
        if agree and (first.venue != second.venue or not retitled):
            return True
        return not agree and _abstract_fits(first) and _abstract_fits(second)
    if not titled or not agree or title_letters(first) != title_letters(second):
        return False
    if common:
        return (first.venue, first.year, first.details) == (second.venue, second.year, second.details) and not (
            _differ(*abstracts) or _differ(first.url, second.url)
        )
    return not first.year or not second.year or abs(first.year - second.year) <= NEAR_YEARS
