"""What every citation format needs to know: what kind of work a paper is, and where it appeared."""

import re
from dataclasses import dataclass

from shortlist.model import UNPUBLISHED, Paper
from shortlist.text.metadata.venues import KNOWN, full_venue


@dataclass(frozen=True, slots=True)
class Kind:
    """One kind of work, as each format names it."""

    bibtex: str
    venue_field: str  # in BibTeX
    ris: str
    csl: str
    genre: str = ""  # what tells it from other kinds of that name, in RIS and CSL


_KINDS = {
    kind.bibtex: kind
    for kind in (
        Kind("article", "journal", "JOUR", "article-journal"),
        Kind("inproceedings", "booktitle", "CONF", "paper-conference"),
        Kind("incollection", "booktitle", "CHAP", "chapter"),
        Kind("book", "howpublished", "BOOK", "book"),
        Kind("proceedings", "booktitle", "BOOK", "book"),
        Kind("booklet", "howpublished", "PAMP", "pamphlet"),
        Kind("manual", "howpublished", "GEN", "document"),
        Kind("phdthesis", "school", "THES", "thesis", "PhD thesis"),
        Kind("mastersthesis", "school", "THES", "thesis", "Master's thesis"),
        Kind("techreport", "institution", "RPRT", "report"),
        Kind("unpublished", "howpublished", "UNPB", "manuscript"),
        Kind("misc", "howpublished", "GEN", "article"),
    )
}
# BibTeX's standard styles know none of these, or mean something else by them.
_KINDS |= {"conference": _KINDS["inproceedings"], "inbook": _KINDS["incollection"]}
_KINDS |= {"thesis": _KINDS["phdthesis"], "report": _KINDS["techreport"]}
_KINDS |= {
    name: Kind("misc", "howpublished", ris, csl)
    for name, ris, csl in (
        ("online", "ELEC", "webpage"),
        ("software", "COMP", "software"),
        ("dataset", "DATA", "dataset"),
        ("patent", "PAT", "patent"),
    )
}
_AMBIGUOUS = ("inbook", "proceedings", "booklet", "manual")  # RIS and CSL read these back as other kinds
_PREPRINTS = ("arxiv", "biorxiv", "medrxiv", "corr", "ssrn")
_MEETING = re.compile(r"(?i)\b(?:conference|workshops?|symposium|meeting|congress)\b|^[A-Z]+ findings$")
_JOURNAL = re.compile(r"(?i)\b(?:journal|transactions|letters|reviews?|magazine|annals)\b|^(?:JMLR|TMLR|TACL|T?PAMI)$")


def kind_of(paper: Paper) -> Kind:
    venue = paper.venue or ""
    if paper.decision in UNPUBLISHED:
        return _KINDS["misc"]
    if paper.kind:
        return _KINDS.get(paper.kind, _KINDS["misc"])
    if not venue or venue.lower() in _PREPRINTS:
        return _KINDS["misc"]
    presented = paper.decision in ("oral", "spotlight", "poster") and not _JOURNAL.search(venue)
    return _KINDS["inproceedings" if venue in KNOWN or presented or _MEETING.search(venue) else "article"]


def cited_venue(paper: Paper) -> str:
    """The source's own name for the venue, unless that is only the short name and perhaps a year."""
    venue, spelled = paper.venue or "", paper.venue_full or ""
    abbreviated = len(re.findall(r"[^\W\d]+", spelled)) <= 1
    name = spelled if spelled and not (abbreviated and venue in KNOWN) else full_venue(venue)
    return f"Submitted to {name}" if name and paper.decision in UNPUBLISHED else name


def issuer(paper: Paper) -> str:
    """What RIS and CSL give as the publisher: for a thesis its school, and for a report its institution."""
    return paper.details.get(
        kind_of(paper).venue_field if _has_issuer(paper) else "", paper.details.get("publisher", "")
    )


def _has_issuer(paper: Paper) -> bool:
    return kind_of(paper).venue_field in ("school", "institution")


def unplaced(paper: Paper) -> dict[str, str]:
    """What RIS and CSL have no field for. An import reads it back from their custom ones."""
    found = {"type": paper.kind} if paper.kind and paper.kind in _AMBIGUOUS else {}
    named = {name: paper.details.get(name, "") for name in ("school", "publisher", "institution")}
    implied = kind_of(paper).venue_field if _has_issuer(paper) and not paper.venue else "publisher"
    return found | (named if any(value for name, value in named.items() if name != implied) else {})


def page_range(paper: Paper) -> tuple[str, str]:
    first, *last = re.split(r"\s*[-–—]+\s*", paper.details.get("pages", ""), maxsplit=1)
    return first, "".join(last)
