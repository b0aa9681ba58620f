"""Semantic Scholar's papers, from a search, a batch, or a list of citations or references."""

from typing import Any

from shortlist.importers.readers.values import at, mapping, names, text
from shortlist.importers.record import Record
from shortlist.importers.source import Source


def recognises(item: dict[str, Any]) -> bool:
    return "paperId" in item or "externalIds" in item or "citedPaper" in item or "citingPaper" in item


def read(item: dict[str, Any], where: str, source: Source) -> Record:
    item = mapping(item.get("citedPaper") or item.get("citingPaper")) or item
    return Record(
        where,
        title=text(item.get("title")),
        abstract=text(item.get("abstract")),
        authors=names(item.get("authors")),
        venue=text(item.get("venue") or at(item, "publicationVenue", "name") or at(item, "journal", "name")),
        year=text(item.get("year") or item.get("publicationDate")),
        url=text(item.get("url")),
        doi=text(at(item, "externalIds", "DOI") or item.get("doi")),
        arxiv_id=text(at(item, "externalIds", "ArXiv") or item.get("arxivId")),
        details={name: text(at(item, "journal", name)) for name in ("volume", "pages")},
        pdf_url=text(at(item, "openAccessPdf", "url")),
        original=item,
    )
