"""BibTeX, with the user's own data in the fields that JabRef uses."""

import re
from collections.abc import Iterable, Iterator
from urllib.parse import quote

from shortlist.exporters import tex
from shortlist.exporters.citation_fields import cited_venue, kind_of, name_parts, page_range
from shortlist.model import Paper
from shortlist.text.control_characters import printable

_FIELD_NAME = re.compile(r"[a-z][a-z0-9_-]*")
_ENTRY_START = re.compile(r"(?m)^([ \t]*)@(?=\w*[ \t]*[{(])")  # some parsers start afresh here, even inside a note


def _name(name: str) -> str:
    given, family, suffix = map(tex.text, name_parts(name))
    if not given:
        return f"{{{family}}}" if " " in family or "," in family or family.lower() == "and" else family
    return ", ".join(filter(None, (family, suffix, given)))


def _address(link: str | None) -> str:
    return re.sub(r"[{}\\\s]", lambda found: quote(found[0]), link or "")


def _fields(paper: Paper) -> dict[str, str]:
    kind = kind_of(paper)
    cited = {
        "title": tex.title(paper.title),
        "titlederived": "true" if paper.title_derived else "",
        "author": " and ".join(map(_name, paper.authors)),
        "key": "" if paper.authors else tex.text(paper.key),  # styles sort by it when there is no author
        kind.venue_field: tex.text(cited_venue(paper)),
        "year": str(paper.year or ""),
        "pages": tex.text("--".join(filter(None, page_range(paper)))),
    }
    own = {
        "doi": _address(paper.doi),
        "eprint": _address(paper.arxiv_id),
        "archiveprefix": "arXiv" if paper.arxiv_id else "",
        "url": _address(paper.url),
        "keywords": tex.text("; ".join(paper.keywords)),
        "abstract": tex.prose(printable(paper.abstract)),
        "groups": tex.verbatim(", ".join(paper.tags)),
        "readstatus": "read" if paper.status == "read" else "",
        "ranking": f"rank{paper.rating}" if paper.rating else "",
        "comment": tex.verbatim(printable(paper.note).strip()),
    }
    details = {
        name: tex.text(value)
        for name, value in paper.details.items()
        if _FIELD_NAME.fullmatch(name) and not cited.get(name) and name not in (*own, "crossref")
    }
    return {name: value for name, value in (cited | details | own).items() if value}


def entry(paper: Paper) -> str:
    fields = "".join(f"  {name} = {{{value}}},\n" for name, value in _fields(paper).items())
    fields = _ENTRY_START.sub(r"\1{@}", fields)
    return f"@{kind_of(paper).bibtex}{{{paper.key},\n{fields}}}\n"


def render(papers: Iterable[Paper]) -> Iterator[str]:
    for number, paper in enumerate(papers):
        yield ("\n" if number else "") + entry(paper)
