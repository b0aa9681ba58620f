"""CSL-JSON, as pandoc's citeproc and Zotero read it."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from shortlist.exporters.citation_fields import cited_venue, issuer, kind_of, page_range, unplaced
from shortlist.model import Paper
from shortlist.system.log import logged
from shortlist.text.markup.clean import clean_line
from shortlist.text.markup.maths import readable
from shortlist.text.metadata import works
from shortlist.text.metadata.dates import iso_date
from shortlist.text.metadata.names import Name, in_role
from shortlist.text.metadata.rich_titles import Run, as_markup, runs_of
from shortlist.text.metadata.titles import subtitled

# Processors take "name: value" in a note for a field. They do not see through the word joiner put before the colon.
_FIELD_IN_NOTE = re.compile(r"(?m)(^[ \t]*[A-Za-z_-]+(?: [Kk]ey)?[ \t]*|\{:[A-Za-z_-]+)(?=:(?!//))")


def _given(values: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value}


def _name(name: Name) -> dict[str, str]:
    if not name.given:
        return {"literal": "others" if name.others else name.spoken}  # pandoc prints that as "et al."
    parts = {"family": name.family, "given": name.given, "non-dropping-particle": name.particle, "suffix": name.suffix}
    return _given(parts)


def _date(text: str) -> dict[str, Any]:
    if text != iso_date(text):
        return {"literal": text}
    return {"date-parts": [list(map(int, end.split("-"))) for end in text.split("/")]} if text else {}


def _foreign(paper: Paper) -> Iterator[tuple[str, Any]]:
    for name, value in works.foreign_fields(paper, "csl").items():
        with logged(ValueError):
            yield name, json.loads(value)


def _in_full(name: str, bibtex: Mapping[str, str], *prefixes: str) -> str:
    """A title or venue with BibLaTeX's PREFIXsubtitle and PREFIXtitleaddon, as CSL has no variables for those."""
    for prefix in prefixes:
        for field, mark in ((f"{prefix}subtitle", ":"), (f"{prefix}titleaddon", ".")):
            if name and field in bibtex:
                name = subtitled(name, readable(clean_line(bibtex[field], latex=True)), mark)
    return name


def _title(runs: Sequence[Run], addition: str) -> str:
    return as_markup([*(run._replace(text=readable(run.text)) for run in runs), Run(addition)])


def as_item(paper: Paper) -> dict[str, Any]:
    """The paper as CSL has it."""
    kind, details, venue = kind_of(paper), paper.details, readable(cited_venue(paper))
    runs, bibtex = runs_of(paper), works.foreign_fields(paper, "bibtex")
    addition = _in_full(paper.title, bibtex, "").removeprefix(paper.title)
    title, stored_title = _title(runs, addition), as_markup(runs)
    custom = _given({"title_derived": paper.title_derived, "title": stored_title != title and stored_title})
    is_event = kind.venue_field == "howpublished" and venue == details.get("eventtitle")
    roles = ("author", "editor", *(role.csl for role in works.ROLES if role.csl in paper.names))
    return _given(
        {
            **dict(_foreign(paper)),
            "id": paper.key,
            "citation-key": paper.key,
            "type": kind.csl,
            "title": title,
            **{role: [_name(name) for name in in_role(paper, role)] for role in roles},
            "container-title": "" if is_event else _in_full(venue, bibtex, "book", "journal"),
            **{variable: details.get(name) for name, variable in works.csl_variables(kind.kind).items()},
            **{each.csl: _date(details.get(each.detail, "")) for each in works.DATES},
            "issued": _date(works.issued(paper)),
            "genre": details.get("genre", kind.genre),
            "publisher": issuer(paper),
            "page": "-".join(filter(None, page_range(paper))),
            "DOI": paper.doi,
            "URL": paper.url,
            **({"archive": "arXiv", "archive_location": paper.arxiv_id} if paper.arxiv_id else {}),
            "keyword": "; ".join(paper.keywords),
            "abstract": paper.abstract,
            "note": _FIELD_IN_NOTE.sub("\\1\u2060", paper.note),
            "custom": custom | unplaced(paper),
        }
    )


def render(papers: Iterable[Paper]) -> Iterator[str]:
    yield "["
    for number, paper in enumerate(papers):
        yield f"{',' if number else ''}\n  {json.dumps(as_item(paper), ensure_ascii=False)}"
    yield "\n]\n"
