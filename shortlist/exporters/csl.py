"""CSL-JSON, as pandoc's citeproc and Zotero read it."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from shortlist.exporters.citation_fields import cited_venue, kind_of, name_parts, page_range
from shortlist.model import Paper

_DETAILS = {
    "volume": "volume",
    "number": "issue",
    "publisher": "publisher",
    "address": "publisher-place",
    "edition": "edition",
    "series": "collection-title",
    "isbn": "ISBN",
    "issn": "ISSN",
}


def _given(values: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value}


def _name(name: str) -> dict[str, str]:
    given, family, suffix = name_parts(name)
    return _given({"family": family, "given": given, "suffix": suffix}) if given else {"literal": family}


def _item(paper: Paper) -> dict[str, Any]:
    return _given(
        {
            "id": paper.key,
            "citation-key": paper.key,
            "type": kind_of(paper).csl,
            "title": paper.title,
            "author": [_name(name) for name in paper.authors],
            "container-title": cited_venue(paper),
            "issued": paper.year and {"date-parts": [[paper.year]]},
            **{variable: paper.details.get(name) for name, variable in _DETAILS.items()},
            "page": "-".join(filter(None, page_range(paper))),
            "DOI": paper.doi,
            "URL": paper.url,
            "archive": paper.arxiv_id and "arXiv",
            "archive_location": paper.arxiv_id,
            "keyword": "; ".join(paper.keywords),
            "abstract": paper.abstract,
            "note": paper.note,
            "custom": _given({"title_derived": paper.title_derived}),
        }
    )


def render(papers: Iterable[Paper]) -> Iterator[str]:
    yield "["
    for number, paper in enumerate(papers):
        yield f"{',' if number else ''}\n  {json.dumps(_item(paper), ensure_ascii=False)}"
    yield "\n]\n"
