"""What every citation format needs to know: what kind of work a paper is, and where it appeared."""

import re
from dataclasses import dataclass

from shortlist.model import Paper
from shortlist.text.names import split_name
from shortlist.text.venue_names import KNOWN
from shortlist.text.venues import full_venue


@dataclass(frozen=True, slots=True)
class Kind:
    """One kind of work, as each format names it."""

    bibtex: str
    venue_field: str  # in BibTeX
    ris: str
    csl: str


_KINDS = {
    kind.bibtex: kind
    for kind in (
        Kind("article", "journal", "JOUR", "article-journal"),
        Kind("inproceedings", "booktitle", "CONF", "paper-conference"),
        Kind("incollection", "booktitle", "CHAP", "chapter"),
        Kind("book", "howpublished", "BOOK", "book"),
        Kind("proceedings", "booktitle", "BOOK", "book"),
        Kind("phdthesis", "school", "THES", "thesis"),
        Kind("mastersthesis", "school", "THES", "thesis"),
        Kind("techreport", "institution", "RPRT", "report"),
        Kind("unpublished", "howpublished", "UNPB", "manuscript"),
        Kind("misc", "howpublished", "GEN", "article"),
    )
}
# BibTeX's standard styles know none of these.
_SYNONYMS = {"conference": "inproceedings", "inbook": "incollection", "thesis": "phdthesis", "report": "techreport"}
_PREPRINTS = ("arxiv", "biorxiv", "medrxiv", "corr", "ssrn")
_MEETING = re.compile(r"(?i)\b(?:conference|workshops?|symposium|meeting|congress)\b|^[A-Z]+ findings$")
_JOURNAL = re.compile(r"(?i)\b(?:journal|transactions|letters|reviews?|magazine|annals)\b|^(?:JMLR|TMLR|TACL|T?PAMI)$")
_ORGANISATION = re.compile(
    r"(?i)\b(?:and|team|group|consortium|collaboration|committee|organi[sz]ation|institute|university|project)\b|,"
)


def kind_of(paper: Paper) -> Kind:
    venue = paper.venue or ""
    if paper.decision in ("rejected", "withdrawn"):
        return _KINDS["misc"]
    if paper.kind:
        return _KINDS.get(_SYNONYMS.get(paper.kind, paper.kind), _KINDS["misc"])
    if not venue or venue.lower() in _PREPRINTS:
        return _KINDS["misc"]
    presented = paper.decision in ("oral", "spotlight", "poster") and not _JOURNAL.search(venue)
    return _KINDS["inproceedings" if venue in KNOWN or presented or _MEETING.search(venue) else "article"]


def cited_venue(paper: Paper) -> str:
    """The source's own name for the venue, unless that is only the short name and perhaps a year."""
    venue, spelled = paper.venue or "", paper.venue_full or ""
    abbreviated = len(re.findall(r"[^\W\d]+", spelled)) <= 1
    return spelled if spelled and not (abbreviated and venue in KNOWN) else full_venue(venue)


def name_parts(name: str) -> tuple[str, str, str]:
    """Given name, family name and suffix. An organisation has only a family name."""
    return ("", name, "") if _ORGANISATION.search(name) else split_name(name)


def page_range(paper: Paper) -> tuple[str, str]:
    first, *last = re.split(r"\s*[-–—]+\s*", paper.details.get("pages", ""), maxsplit=1)
    return first, "".join(last)
