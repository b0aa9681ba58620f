"""CSV whose cells are text to a spreadsheet, never formulas."""

import csv
import io
import re
from collections.abc import Iterable, Iterator

from shortlist.model import CITATION_DETAILS, EDITABLE, Paper
from shortlist.text.display import printable
from shortlist.text.metadata.citations import typed_value

COLUMNS = (
    *("key", "title", "authors", "venue", "year", "status", "rating", "tags", "note", "url", "doi", "arxiv_id"),
    *("openreview_id", "keywords", "decision", "kind", "venue_full", "pdf_url", "title_derived", "abstract"),
    *CITATION_DETAILS[:6],
    "editors",
    *CITATION_DETAILS[6:],
    "translators",
)
_FORMULA = re.compile(r"'*[=+\-@]")  # an apostrophe of the user's own is doubled, so that an import can take one off


def _cell(value: object) -> str:
    if isinstance(value, tuple):
        value = "; ".join(value)
    text = "true" if value is True else printable(str(value or "")).strip()
    return f"'{text}" if _FORMULA.match(text) else text


def row(values: Iterable[object]) -> str:
    csv.writer(line := io.StringIO()).writerow(map(_cell, values))
    return line.getvalue()


def render(papers: Iterable[Paper]) -> Iterator[str]:
    yield ",".join(COLUMNS) + "\r\n"
    for paper in papers:
        yield row(typed_value(paper, name) if name in EDITABLE else getattr(paper, name) for name in COLUMNS)
