"""CSL-JSON, as Zotero and doi.org write it, and Crossref's works, which are nearly the same."""

from typing import Any

from shortlist.importers.readers import user_data
from shortlist.importers.readers.values import (
    at,
    citation_key,
    in_its_place,
    items,
    kind,
    mapping,
    names,
    subtitled,
    terms,
    text,
)
from shortlist.importers.record import Record
from shortlist.importers.source import Source
from shortlist.model import KINDS
from shortlist.text.metadata.links import arxiv_citation

_OWN_FIELDS = frozenset({"issued", "container-title", "citation-key", "date-parts", "published-print"})
_DETAILS = {"volume": "volume", "issue": "number", "page": "pages", "publisher": "publisher", "edition": "edition"}
_DETAILS |= {"publisher-place": "address", "collection-title": "series", "ISBN": "isbn", "ISSN": "issn", "PMID": "pmid"}


def _kind(type: str, genre: str) -> str:
    return "misc" if type == "article" else kind(type, genre)  # CSL's "article" is a preprint or any document


def recognises(item: dict[str, Any]) -> bool:
    return not _OWN_FIELDS.isdisjoint(item) or (
        "type" in item and "authors" not in item and "year" not in item and ("id" in item or "DOI" in item)
    )


def _year(item: dict[str, Any]) -> str:
    for field in ("issued", "published", "published-print", "published-online", "posted"):
        date = item.get(field)
        parts = items(at(date, "date-parts"))
        if year := text(parts[0] if parts else date) or text(at(date, "raw") or at(date, "literal")):
            return year
    return ""


def read(item: dict[str, Any], where: str, source: Source) -> Record:
    def field(name: str) -> str:
        return text(item.get(name))

    containers = items(item.get("container-title"))  # of a chapter: the series, then the book
    venue = text(containers[-1:]) or field("event-title") or text(at(item, "event", "name") or item.get("event"))
    is_arxiv = "arxiv" in f"{field('publisher')} {field('archive')}".lower()
    pdfs = (link.get("URL") for link in map(mapping, items(item.get("link"))) if "pdf" in str(link).lower())
    extra, note = user_data.extra(field("note"))
    custom = {name: text(value) for name, value in mapping(item.get("custom")).items()}  # see exporters/csl.py
    found = Record(
        where,
        title=custom.get("title") or subtitled(field("title"), field("subtitle")),
        abstract=field("abstract"),
        authors=names(item.get("author")),
        editors=names(item.get("editor")),
        venue=venue or ("arXiv" if is_arxiv else text(names(item.get("institution")))),
        year=_year(item),
        url=field("URL"),
        doi=field("DOI"),
        arxiv_id=(is_arxiv and (field("archive_location") or field("number"))) or arxiv_citation(field("note")),
        keywords=terms(item.get("keyword") or item.get("subject") or item.get("categories")),
        kind=custom["type"] if custom.get("type") in KINDS else _kind(field("type"), field("genre")),
        details={ours: field(theirs) for theirs, ours in _DETAILS.items()},
        pdf_url=text(next(pdfs, "")),
        original={name: value for name, value in item.items() if name != "reference"},
        key=field("citation-key")
        or extra.get("citation key")
        or ("" if "/" in field("id") else citation_key(field("id"))),
        note=note.replace("\u2060:", ":"),
        own="zotero.org/" in field("id"),
        title_derived=at(item, "custom", "title_derived") is True,
    )
    if not (named := {name: text for name, text in custom.items() if name in ("school", "publisher", "institution")}):
        return in_its_place(found)
    found.details |= named
    return found
