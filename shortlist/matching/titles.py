"""How two titles relate: the same, misspelt, cut short, or those of a paper and its erratum or sequel."""

import re
from enum import IntEnum
from functools import lru_cache

from rapidfuzz import fuzz
from rapidfuzz.distance import OSA

from shortlist.text.language.folding import STOP_WORDS, letters, words
from shortlist.text.markup.maths import readable
from shortlist.text.metadata.titles import bare_title

_NUMBERING = re.compile(r"\d+|[ivx]{1,4}|one|two|three|four|first|second|third|[a-d]")
_NOTICES = {
    **dict.fromkeys("erratum errata corrigendum correction retraction retracted addendum".split(), "erratum"),
    **dict.fromkeys("reply replies response respond responds rejoinder".split(), "reply"),
    **dict.fromkeys("comment comments commentary re discussion editorial".split(), "comment"),
}
_COMMON_TITLES = frozenset(
    """introduction editorial preface foreword conclusion conclusions discussion index contents abstracts
    editor editors guest letter letters review reviews book books news note notes front back matter issue special
    erratum correction corrigendum reply response comment comments commentary obituary untitled summary overview
    author authors s invited""".split()
)
# How databases cite the paper that an erratum corrects: "(vol 142, pg 310, 2003)", "(Lancet (2009) 360 (542-544))".
_CITES_ANOTHER = re.compile(r" ?\((?:vol\.? \d+, pg .*|[^()]+\([^()]*\d{4}\).*\d.*)\)\.?$")
# A database's note on a paper that has an erratum. Exports often cut it short.
_HAS_ERRATUM = re.compile(r"(?i)\.* ?(?:\[corrected\] ?)?\[(?:published )?erratum appears in\b.*")
_ASIDE = re.compile(
    r"\.? ?(?:\[[^\[\]]{1,30}\]|\((?:multiple letters|structured abstract)\))\.?$|\.\.\. ?\w.*", re.IGNORECASE
)
# How a repository titles what goes with a paper.
_OF_A_PAPER = re.compile(
    r"(?i)(?:(?:online |electronic )?supp(?:lement\w*|orting) (?:materials?|information|data|files?|table|figure"
    r"|to|for)|additional file|appendix (?:\w )?(?:to|for|of)|(?:replication )?(?:data|code)(?: and \w+)? (?:from|for):"
    r"|(?:peer )?review (?:report|of \W)|decision letter|(?:figure|table) S?\d+ (?:from|of))"
)
_OPPOSITES = frozenset({"in", "un", "non", "de", "re", "pre", "post", "a", "an", "dis", "im", "ab", "ir"})


class Likeness(IntEnum):
    UNLIKE = 0
    LOOSE = 1  # most words are shared, as by two translations
    CUT = 2  # one is the other with a subtitle or a heading
    SLIP = 3  # they differ by spelling, or by words such as "the"
    SAME = 4


def _without_notes(title: str) -> str:
    return bare_title(_HAS_ERRATUM.sub("", title) if "[" in title else title) or title


@lru_cache(maxsize=1024)
def core(title: str) -> str:
    """`title` without what one database adds to it and another does not."""
    title = _without_notes(readable(title))
    while title.endswith(("]", "].", ")")) or "..." in title:
        if not (found := _CITES_ANOTHER.search(title, 10) or _ASIDE.search(title, 10)):
            break
        title = title[: found.start()]
    return title


def is_common_title(title: str) -> bool:
    return set(words(title)) <= _COMMON_TITLES | STOP_WORDS


def _notices(title: str, words_of_its_own: set[str]) -> set[str]:
    kinds = {_NOTICES[word] for word in words_of_its_own & _NOTICES.keys()}
    kinds |= {"supplement"} if _OF_A_PAPER.match(title) else set()
    return kinds | {"erratum"} if _CITES_ANOTHER.search(title, 10) else kinds


def numbered_apart(first: str, second: str) -> bool:
    """Whether two titles differ as "Part I" and "Part II" do, or as a paper and its erratum or supplement."""
    ours, theirs = set(words(_without_notes(first))), set(words(_without_notes(second)))
    if letters(first) == letters(second):
        return False
    if _notices(first, ours - theirs) != _notices(second, theirs - ours):
        return True
    differing = set(words(core(first))) ^ set(words(core(second)))
    telling = differing - STOP_WORDS - {"part"} or differing & {"i"}
    is_numbering = bool(telling) and all(_NUMBERING.fullmatch(word) for word in telling)
    return is_numbering and letters(core(first)) != letters(core(second))


def _is_slip(first: str, second: str) -> bool:
    """Whether one word is a misspelling of the other, and not its opposite as "hyper" is of "hypo"."""
    short, long = sorted((first, second), key=len)
    if any(char.isdigit() for char in long) or long.removesuffix(short) in _OPPOSITES or len(short) < 4:
        return long == f"{short}s"
    return OSA.distance(first, second) <= 1 and (len(short) > 5 or long.startswith(short))


def _differ_by_slips(first: list[str], second: list[str]) -> bool:
    ours, theirs = (
        [word for word in title if word not in ("a", "an", "the", "and", "of")] for title in (first, second)
    )
    if "".join(ours) == "".join(theirs):
        return True
    return len(ours) == len(theirs) > 3 and all(a == b or _is_slip(a, b) for a, b in zip(ours, theirs, strict=True))


def likeness(first: str, second: str) -> Likeness:
    ours, theirs = (
        [word for word in words(core(title)) if _NOTICES.get(word) != "erratum"] for title in (first, second)
    )
    short, long = sorted(("".join(ours), "".join(theirs)), key=len)
    if short == long:
        return Likeness.SAME
    if _differ_by_slips(ours, theirs):
        return Likeness.SLIP
    if len(short) > 12 and max(fuzz.ratio(short, part) for part in (long[: len(short)], long[-len(short) :])) >= 95:
        return Likeness.CUT
    return Likeness.LOOSE if fuzz.token_set_ratio(" ".join(ours), " ".join(theirs)) >= 80 else Likeness.UNLIKE
