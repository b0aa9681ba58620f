"""RIS, as EndNote, Zotero and the screening tools read it."""

from collections.abc import Iterable, Iterator

from shortlist.exporters.citation_fields import cited_venue, issuer, kind_of, page_range, unplaced
from shortlist.model import Paper
from shortlist.text.display import one_line, printable
from shortlist.text.metadata.names import OTHERS, Name, authors_of, editors_of

_DETAILS = {"volume": "VL", "number": "IS", "address": "CY", "edition": "ET", "series": "T3"}


def _name(name: Name) -> str:
    """A final comma marks an organisation."""
    return (
        f"{name.organisation},"
        if name.organisation
        else ", ".join(filter(None, (name.surname, name.given, name.suffix)))
    )


def _fields(paper: Paper) -> Iterator[tuple[str, object]]:
    yield from (("TY", kind_of(paper).ris), ("ID", paper.key), ("TI", paper.title))
    yield from (("AU", _name(name)) for name in authors_of(paper))
    yield from (("ED", _name(name)) for name in editors_of(paper))
    yield from (("T2", cited_venue(paper)), ("PY", paper.year), ("PB", issuer(paper)), ("M3", kind_of(paper).genre))
    yield from ((tag, paper.details.get(name)) for name, tag in _DETAILS.items())
    yield from zip(("SP", "EP"), page_range(paper), strict=True)
    yield "SN", paper.details.get("issn") or paper.details.get("isbn")
    yield from (("DO", paper.doi), ("UR", paper.url))
    yield "AN", paper.arxiv_id and f"arXiv:{paper.arxiv_id}"
    yield "LB", "; ".join(paper.tags)
    yield from (("KW", keyword) for keyword in paper.keywords)
    yield "AB", paper.abstract
    yield "C8", "and others" if OTHERS in authors_of(paper) else ""  # as an author, it would be taken for a person
    yield "C8", "derived title" if paper.title_derived else ""
    yield from (("C8", f"{name}: {value}") for name, value in unplaced(paper).items())


def _record(paper: Paper) -> str:
    """One record. Every line has its own tag, so nothing that the user wrote can end it early."""
    lines = [f"{tag}  - {one_line(str(value))}" for tag, value in _fields(paper) if value]
    if note := printable(paper.note).strip():
        lines += [f"RN  - {line}" for line in note.split("\n")]
    return "\n".join([*lines, "ER  - ", "", ""])


def render(papers: Iterable[Paper]) -> Iterator[str]:
    return map(_record, papers)
