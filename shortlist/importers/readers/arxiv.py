"""What arXiv's feeds, mailings and metadata have in common, and the metadata snapshot's JSON."""

import re
from typing import Any

from shortlist.importers.readers.values import items, text
from shortlist.importers.record import Record
from shortlist.importers.source import Source
from shortlist.text.metadata.links import arxiv_id_in
from shortlist.text.metadata.names import people


def preprint(record: Record, reference: str) -> Record:
    """`record` with all that follows from the arXiv id in `reference`, which begins with the year and month."""
    if arxiv_id := arxiv_id_in(reference):
        year = int(arxiv_id.rpartition("/")[2][:2])
        record.arxiv_id, record.venue, record.latex_title = arxiv_id, "arXiv", True
        record.year = str(year + (1900 if year > 90 else 2000))
        record.url, record.pdf_url = f"https://arxiv.org/abs/{arxiv_id}", f"https://arxiv.org/pdf/{arxiv_id}"
    return record


def authors(line: str) -> list[str]:
    """The names in an author line, less the affiliations in brackets."""
    for _ in range(3):  # as in "((1) CERN, (2) MIT)"
        line = re.sub(r"\([^()]*\)", "", line)
    return people(" ".join(line.split()), given_first=True)


def recognises(item: dict[str, Any]) -> bool:
    return "authors_parsed" in item or "journal-ref" in item or ("categories" in item and "submitter" in item)


def read(item: dict[str, Any], where: str, source: Source) -> Record:
    parsed = [[*map(text, items(name)), "", "", ""] for name in items(item.get("authors_parsed"))]
    record = Record(
        where,
        title=text(item.get("title")),
        abstract=text(item.get("abstract")),
        authors=[f"{name[1]} {name[0]} {name[2]}".strip() for name in parsed] or authors(text(item.get("authors"))),
        doi=text(item.get("doi")),
        keywords=" ".join(map(text, items(item.get("categories")))).split(),
        original=item,
    )
    return preprint(record, text(item.get("id")))
