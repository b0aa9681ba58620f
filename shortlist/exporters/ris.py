"""RIS, as EndNote, Zotero and the screening tools read it."""

import json
import re
from collections.abc import Iterable, Iterator

from shortlist.exporters.citation_fields import cited_venue, issuer, kind_of, page_range, unplaced
from shortlist.model import Paper
from shortlist.system.log import logged
from shortlist.text.display import one_line, printable
from shortlist.text.metadata import works
from shortlist.text.metadata.names import OTHERS, Name, authors_of, editors_of, in_role

_PLACED = ("pages", "isbn", "issn")  # they have tags, but not one each


def _name(name: Name) -> str:
    """A final comma marks an organisation."""
    return (
        f"{name.organisation},"
        if name.organisation
        else ", ".join(filter(None, (name.surname, name.given, name.suffix)))
    )


def _fields(paper: Paper) -> Iterator[tuple[str, object]]:
    kind = kind_of(paper)
    yield from (("TY", kind.ris), ("ID", paper.key), ("TI", paper.title))
    yield from (("AU", _name(name)) for name in authors_of(paper))
    yield from (("ED", _name(name)) for name in editors_of(paper))
    yield from (("A4", _name(name)) for name in in_role(paper, "translator"))
    yield from (("T2", cited_venue(paper)), ("PY", paper.year))
    date = works.issued(paper)
    details = {"genre": kind.genre, **paper.details, "publisher": issuer(paper), "date": date if date[4:] else ""}
    for each in works.VARIABLES:
        if (value := details.get(each.detail)) and each.detail not in _PLACED:
            is_day = each in works.DATES and each.ris and "/" not in value
            yield (
                (each.ris, value.replace("-", "/") if is_day else value)
                if each.ris
                else ("C8", f"{each.detail}: {value}")
            )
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
    yield "C8", f"type: {kind.csl}" if kind.csl in works.FINER and works.type_named(kind.ris) != kind.csl else ""
    for role in works.ROLES:
        yield from (("C8", f"{role.csl}: {name.written}") for name in in_role(paper, role.csl) if not role.ris)
    for tag, lines in works.foreign_fields(paper, "ris").items():
        with logged(ValueError, TypeError):
            yield from ((tag, line) for line in json.loads(lines) if re.fullmatch("(?!ER|TY)[A-Z][A-Z0-9]", tag))


def _record(paper: Paper) -> str:
    """One record. Every line has its own tag, so nothing that the user wrote can end it early."""
    lines = [f"{tag}  - {one_line(str(value))}" for tag, value in _fields(paper) if value]
    if note := printable(paper.note).strip():
        lines += [f"RN  - {line}" for line in note.split("\n")]
    return "\n".join([*lines, "ER  - ", "", ""])


def render(papers: Iterable[Paper]) -> Iterator[str]:
    return map(_record, papers)
