"""What every citation format needs to know: what kind of work a paper is, and where it appeared."""

import re

from shortlist.model import UNPUBLISHED, Paper
from shortlist.text.metadata.venues import KNOWN, full_venue
from shortlist.text.metadata.works import BY_KIND, EXACT_TYPE, FINER, WorkType, type_named

_AMBIGUOUS = ("inbook", "proceedings", "manual")  # RIS and CSL read these back as other kinds
_AUTHORED = ("article-journal", "paper-conference", "chapter", "book", "thesis", "report", "manuscript", "article")
_PREPRINTS = ("arxiv", "biorxiv", "medrxiv", "corr", "ssrn")
_MEETING = re.compile(r"(?i)\b(?:conference|workshops?|symposium|meeting|congress)\b|^[A-Z]+ findings$")
_JOURNAL = re.compile(r"(?i)\b(?:journal|transactions|letters|reviews?|magazine|annals)\b|^(?:JMLR|TMLR|TACL|T?PAMI)$")


# Parts of a conference that are printed apart from its papers. A list gives them as the decision.
_SIDE_TRACK = re.compile(r"(?i)findings|workshop|industry|demo|tutorial|tiny paper|blog")
_ANTHOLOGY_ID = re.compile(
    r"(?:aclanthology\.org|10\.18653/v1)/\d{4}\.(findings|\w+-(?:industry|demos?|srw|tutorials))\b"
)
_TRACK_NAMES = {"industry": "Industry Track", "demo": "System Demonstrations", "srw": "Student Research Workshop"}
_TRACK_NAMES |= {
    "tutorial": "Tutorial Abstracts",
    "workshop": "Workshop Track",
    "tiny": "Tiny Papers",
    "blog": "Blog Track",
}


def kind_of(paper: Paper) -> WorkType:
    venue = paper.venue or ""
    if paper.decision in UNPUBLISHED:
        return BY_KIND["misc"]
    if (finer := FINER.get(paper.details.get(EXACT_TYPE, ""))) and finer.kind == paper.kind:
        return finer
    if paper.kind:
        named = type_named(paper.kind)
        return BY_KIND.get(named) or FINER.get(named, BY_KIND["misc"])
    if not venue or venue.lower() in _PREPRINTS:
        return BY_KIND["misc"]
    presented = paper.decision in ("oral", "spotlight", "poster") or venue in KNOWN
    return BY_KIND[
        "inproceedings" if (presented and not _JOURNAL.search(venue)) or _MEETING.search(venue) else "article"
    ]


def _side_track(paper: Paper) -> str:
    """ "findings", "workshop" or the like, for a paper that was not in its conference's main proceedings."""
    in_anthology = _ANTHOLOGY_ID.search(f"{paper.url} {paper.doi}")
    named = _SIDE_TRACK.search(f"{paper.venue} {paper.decision}")
    return in_anthology[1] if in_anthology else named[0].lower() if named else ""


def cited_venue(paper: Paper) -> str:
    """The source's own name for the venue, unless that is only the short name and perhaps a year."""
    venue, spelled = paper.venue or "", paper.venue_full or ""
    abbreviated = len(re.findall(r"[^\W\d]+", spelled)) <= 1
    name = spelled if spelled and not (abbreviated and venue in KNOWN) else full_venue(venue)
    host, track = venue.removesuffix(" Findings"), _side_track(paper)
    if track == "findings" and host in KNOWN and not name.startswith("Findings of"):
        name = f"Findings of the Association for Computational Linguistics: {host} {paper.year or ''}".strip()
    elif venue in KNOWN and not _SIDE_TRACK.search(name):
        name = ": ".join([name, *(full for short, full in _TRACK_NAMES.items() if short in track)])
    return f"Submitted to {name}" if name and paper.decision in UNPUBLISHED else name


def missing_parts(paper: Paper) -> list[str]:
    """What a reference to this paper would lack."""
    kind, details = kind_of(paper), paper.details
    has: dict[str, object] = {
        "title": not paper.title_derived,
        "author": paper.authors or "editor" in details or kind.csl not in _AUTHORED,
        "year": paper.year or "pubstate" in details or "urldate" in details,
    }
    if kind.venue_field != "howpublished" and kind.kind != "proceedings":
        has[kind.venue_field] = paper.venue or issuer(paper)
    elif kind.kind == "book":
        has["publisher"] = issuer(paper)
    return [name for name, is_there in has.items() if not is_there]


def issuer(paper: Paper) -> str:
    """What RIS and CSL give as the publisher: for a thesis its school, and for a report its institution."""
    named = kind_of(paper).venue_field if _has_issuer(paper) else "publisher"
    fallback = "organization" if paper.kind == "manual" else "publisher"
    return paper.details.get(named) or paper.details.get(fallback, "")


def _has_issuer(paper: Paper) -> bool:
    return kind_of(paper).venue_field in ("school", "institution")


def unplaced(paper: Paper) -> dict[str, str]:
    """What RIS and CSL have no field for. An import reads it back from their custom ones."""
    found = {"type": paper.kind} if paper.kind and paper.kind in _AMBIGUOUS else {}
    found |= {"retracted": "yes"} if paper.is_retracted else {}
    named = {name: paper.details.get(name, "") for name in ("school", "publisher", "institution")}
    implied = kind_of(paper).venue_field if _has_issuer(paper) and not paper.venue else "publisher"
    return found | (named if any(value for name, value in named.items() if name != implied) else {})


def page_range(paper: Paper) -> tuple[str, str]:
    first, *last = re.split(r"\s*[-–—]+\s*", paper.details.get("pages", ""), maxsplit=1)
    return first, "".join(last)
