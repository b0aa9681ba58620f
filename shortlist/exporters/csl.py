"""CSL-JSON, as pandoc's citeproc and Zotero read it."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from shortlist.exporters.citation_fields import cited_venue, issuer, kind_of, page_range, unplaced
from shortlist.model import Paper
from shortlist.text.markup.maths import readable
from shortlist.text.metadata.names import Name, authors_of, editors_of

# Processors take "name: value" in a note for a field. They do not see through the word joiner put before the colon.
_FIELD_IN_NOTE = re.compile(r"(?m)(^[ \t]*[A-Za-z_-]+(?: [Kk]ey)?[ \t]*|\{:[A-Za-z_-]+)(?=:(?!//))")

_DETAILS = {
    "volume": "volume",
    "number": "issue",
    "address": "publisher-place",
    "edition": "edition",
    "series": "collection-title",
    "isbn": "ISBN",
    "issn": "ISSN",
}


def _given(values: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value}


def _name(name: Name) -> dict[str, str]:
    if not name.given:
        return {"literal": "others" if name.others else name.spoken}  # pandoc prints that as "et al."
    parts = {"family": name.family, "given": name.given, "non-dropping-particle": name.particle, "suffix": name.suffix}
    return _given(parts)


def _item(paper: Paper) -> dict[str, Any]:
    title = readable(paper.title)
    custom = _given({"title_derived": paper.title_derived, "title": title != paper.title and paper.title})
    return _given(
        {
            "id": paper.key,
            "citation-key": paper.key,
            "type": kind_of(paper).csl,
            "genre": kind_of(paper).genre,
            "title": title,
            "author": [_name(name) for name in authors_of(paper)],
            "editor": [_name(name) for name in editors_of(paper)],
            "container-title": readable(cited_venue(paper)),
            "publisher": issuer(paper),
            "issued": paper.year and {"date-parts": [[paper.year]]},
            **{variable: paper.details.get(name) for name, variable in _DETAILS.items()},
            "page": "-".join(filter(None, page_range(paper))),
            "DOI": paper.doi,
            "URL": paper.url,
            "archive": paper.arxiv_id and "arXiv",
            "archive_location": paper.arxiv_id,
            "keyword": "; ".join(paper.keywords),
            "abstract": paper.abstract,
            "note": _FIELD_IN_NOTE.sub("\\1\u2060", paper.note),
            "custom": custom | unplaced(paper),
        }
    )


def render(papers: Iterable[Paper]) -> Iterator[str]:
    yield "["
    for number, paper in enumerate(papers):
        yield f"{',' if number else ''}\n  {json.dumps(_item(paper), ensure_ascii=False)}"
    yield "\n]\n"
