"""Where a work is printed: its venue, volume, issue and pages, as far as two sources can be compared on them."""

import re
from dataclasses import dataclass
from functools import lru_cache

from shortlist.model import Paper
from shortlist.record.description import is_preprint
from shortlist.text.language.folding import STOP_WORDS, words
from shortlist.text.metadata.venues import KNOWN

_PREPRINT_DOIS = ("10.48550/", "10.1101/", "10.64898/", "10.2139/", "10.21203/")
_PAGES = re.compile(r"\W*(?:pp?\.? ?)?([A-Za-z]{0,2})(\d{1,9})([A-Za-z]?)(?:\s*[-–—]+\s*[A-Za-z]{0,2}(\d{1,9})\b)?")
# What a spreadsheet makes of "3-12" or "4/5".
_MADE_A_DATE = re.compile(
    r"(?i)\d\d?[- ](?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)|\d+([-/.])\d\d?\1\d|[a-z]{3}-\d"
)
_HIGHEST_ISSUE = 60  # a few weeklies count on, but so do most slips
_SUPPLEMENT = re.compile(r"(?i)suppl|sp\. iss|abstract|conference:|\bs\d\b")
_AFTER_THE_NAME = re.compile(r"\.? ?Conference:| ?[;:=(\[/]")
_MEETING = re.compile(r"Conference: ?(.*)")  # Embase names the meeting after the journal that printed its abstracts
_LINKING_WORDS = (STOP_WORDS - {"a", "am", "i"}) | frozenset("de des du la le et fur der und di del y".split())
_A_MEETING = re.compile(r"(?i)\b(?:conf|proc|symp|congress|meeting|workshop)")
_OF_ANY_MEETING = _LINKING_WORDS | frozenset(
    "conference conf proceedings proc symposium congress meeting annual international int intl ieee acm".split()
)


@dataclass(frozen=True, slots=True)
class Place:
    volume: int | None
    issue: int | None
    first_page: int | None
    last_page: int | None  # the first, if it has only one
    is_supplement: bool  # where meetings print their abstracts, several to a page
    has_article_number: bool  # what stands for the pages may be the article's number, or start at 1

    @property
    def length(self) -> int:
        return (self.last_page or 0) - (self.first_page or 0) + 1

    @property
    def is_known(self) -> bool:
        return self.volume is not None or self.first_page is not None


def _number(text: str) -> int | None:
    found = re.search(r"\d{1,9}", text)
    return (int(found[0]) or None) if found else None


def place_of(paper: Paper) -> Place:
    volume, issue, pages = (paper.details.get(name, "") for name in ("volume", "number", "pages"))
    first = last = None
    if not volume and issue.isdigit() and pages.isdigit() and _MEETING.search(paper.venue_full or paper.venue or ""):
        volume, issue, pages = issue, pages, ""  # Embase's columns shift for a meeting's abstract
    if found := None if _MADE_A_DATE.match(pages) else _PAGES.match(pages):
        start, end = found[2], found[4] or found[2]
        first, last = int(start), int(start[: -len(end)] + end)  # 201-14 ends on 214
        if last < first:  # a slip in either number
            first = last = last if len(end) == len(start) else first
    letter = (found[1] or found[3]).lower() if found else ""
    return Place(
        volume=None if is_preprint(paper) or _number(volume) == paper.year else _number(volume),
        issue=number
        if (number := _number(issue) or 0) <= _HIGHEST_ISSUE
        and re.match(r"\W*\d", issue)
        and not _MADE_A_DATE.match(issue)
        else None,
        first_page=first,
        last_page=last,
        is_supplement=letter in ("s", "a", "p") or bool(_SUPPLEMENT.search(f"{volume} {issue} {paper.venue_full}")),
        has_article_number=first == 1 or (first == last and (letter == "e" or (first or 0) > 9999)),
    )


def publisher_doi(paper: Paper) -> str | None:
    """The DOI, unless it is a preprint server's, which differs from the published paper's."""
    return None if not paper.doi or paper.doi.startswith(_PREPRINT_DOIS) else paper.doi


def _shortens(short: str, word: str) -> bool:
    """Whether `short` is `word` cut short, or with letters left out as in "natl"."""
    rest = iter(word)
    return short[0] == word[0] and all(char in rest for char in short)


@lru_cache(maxsize=4096)
def _telling_words(name: str) -> tuple[str, ...]:
    return tuple(word for word in words(_AFTER_THE_NAME.split(name)[0]) if word not in _LINKING_WORDS)


def _abbreviates(short: tuple[str, ...], long: tuple[str, ...]) -> bool:
    if len(short) == 1 and len(long) > 2:
        return "".join(word[0] for word in long).startswith(short[0]) and len(short[0]) > 2
    is_cut = len(short) > 3 and len(long) > len(short)  # "Proc Natl Acad Sci", which goes on
    return (len(short) == len(long) or is_cut) and all(
        _shortens(a, b) or _shortens(b, a) for a, b in zip(short, long, strict=False)
    )


def _names(paper: Paper) -> list[str]:
    names = [name for name in (paper.venue, paper.venue_full) if name]
    return names + _MEETING.findall(names[-1])


def _shares_most_words(first: Paper, second: Paper) -> bool:
    """Whether the shorter name's own words are in the longer, as for two spellings of a conference."""
    ours, theirs = (
        {word[:5] for word in words(" ".join(_names(paper))) if word.isalpha() and word not in _OF_ANY_MEETING}
        for paper in (first, second)
    )
    return 3 * len(ours & theirs) >= 2 * min(len(ours), len(theirs)) > 0


def same_venue(first: Paper, second: Paper) -> bool | None:
    """Whether both name one venue, in full or abbreviated. None if either names none."""
    if not first.venue or not second.venue:
        return None
    if first.venue == second.venue:
        return True
    ours, theirs = ({_telling_words(name) for name in _names(paper)} - {()} for paper in (first, second))
    if any(_abbreviates(*sorted((a, b), key=len)) or "".join(a) == "".join(b) for a in ours for b in theirs):
        return True
    are_known = all(paper.venue and paper.venue.partition(" ")[0] in KNOWN for paper in (first, second))
    are_meetings = all(p.kind == "inproceedings" or _A_MEETING.search(_names(p)[-1]) for p in (first, second))
    return are_meetings and not are_known and first.year == second.year and _shares_most_words(first, second)
