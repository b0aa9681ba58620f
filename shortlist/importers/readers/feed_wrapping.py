"""Telling a paper's abstract from what its publisher wraps round it in a feed."""

import html
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from shortlist.text.language.folding import letters

_BLOCK_END = re.compile(r"(?i)</?(?:p|div|br|h[1-6]|li|ul|section|sec|blockquote)\b[^<>]*>")
_NO_PROSE = re.compile(r"(?i)</?(?:a|img|cite|span|font|figure|st)\b[^<>]*>")
_LABELLED = re.compile(
    r"(?i)(publication date|source|author\(?s?\)?|journal|doi|pmid|issn|type|keywords|citation|published) ?: ?(.*)"
)
_CITATION = re.compile(
    r"""(?xi) \bdoi\b\W{0,3}(?:org/)?10\. | \bvol(?:ume|\.)\ \d+,? | \b(?:19|20)\d\d\ [a-z]{3}[ \d]*; | \]\ published\b
    | ahead\ of\ print | early\ ?view | advance\ (?:article|access) | published\ online
    | accepted\ (?:article|manuscript) | ,\ (?:19|20)\d\d,\ \d+,\ ?\d+(?:-\d+)?$"""
)
_STOCK = re.compile(
    r"""(?xi) (?:(?:no|graphical)\ )?abstract(?:\ (?:not\ )?available)?\W*$ | open\ access$ | null$ | read\ more\b | ©
    | copyright\b | to\ cite\ this | the\ content\ of\ this\ rss | this\ article\ is\ (?:licensed|protected)
    | the\ post\ .*\ appeared\ first | \(?no\ description"""
)
_BYLINE = re.compile(r"(?:[Bb]y )?((?:[^\W\d_][\w.'’-]*,? ){1,400}[^\W\d_][\w.'’-]*)(?: in ([A-Z].*))?")
_CITATION_CHARS = 300  # a longer paragraph is prose, even if it names a volume or a DOI


@dataclass(slots=True)
class Unwrapped:
    abstract: str = ""
    facts: dict[str, str] = field(default_factory=dict)  # such as "author" and "source"


def _byline(line: str) -> dict[str, str] | None:
    """The authors in a line of names, and the venue if "in" and its name follow, as in the ACL Anthology's feed."""
    names, _, venue = line.partition(" in ")
    found = _BYLINE.fullmatch(names)
    said = re.findall(r"\b[^\W\d_]{4,}", found[1]) if found else []
    is_listed = bool(venue or "," in names or " and " in names or names.lower().startswith("by "))
    if not (found and said and is_listed) or line.endswith(".") or 10 * sum(map(str.islower, said)) > len(said):
        return None
    return {"author": found[1], "source": venue}


def unwrapped(descriptions: Sequence[str], title: str, journal: str) -> Unwrapped:
    """The fullest abstract in any of an entry's descriptions, and what their other lines say of the paper."""
    found, repeated = Unwrapped(), {letters(title), letters(journal), ""}
    for description in descriptions:
        kept = []
        for paragraph in _BLOCK_END.split(description):
            line = " ".join(html.unescape(re.sub(r"<[^<>]*>", "", paragraph)).split())
            if labelled := _LABELLED.fullmatch(line):
                found.facts[re.sub(r"\(?s\)?$", "", labelled[1].lower())] = labelled[2]
            elif len(line) < _CITATION_CHARS and _CITATION.search(line):
                found.facts.setdefault("citation", line)
            elif len(line) < 10 * _CITATION_CHARS and (byline := _byline(line)):
                found.facts = byline | found.facts
            elif letters(line) not in repeated and not _STOCK.match(line):
                kept.append(_NO_PROSE.sub("", paragraph).strip())
        abstract = re.sub(r"^(?:Abstract|ABSTRACT)(?=[A-Z])", "", "\n\n".join(kept))
        found.abstract = max(abstract, found.abstract, key=lambda each: len(letters(each)))
    return found
