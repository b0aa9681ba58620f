"""A paper's own page, by the `citation_*` tags that publishers put there for search engines."""

import re
from collections import defaultdict
from urllib.parse import urljoin

from bs4 import BeautifulSoup
from bs4.filter import SoupStrainer

from shortlist.importers.readers.values import pages, terms
from shortlist.importers.record import Record
from shortlist.limits import MB
from shortlist.text.metadata.dates import now

_READ_BYTES = 4 * MB
# Each tag that names where a work appeared, with the kind of work that it tells of.
_VENUES = {
    "conference_title": "inproceedings",
    "journal_title": "article",
    "inbook_title": "incollection",
    "book_title": "incollection",
}
_ISSUERS = {
    "dissertation_institution": ("phdthesis", "school"),
    "technical_report_institution": ("techreport", "institution"),
}
_DETAILS = {"volume": "volume", "issue": "number", "technical_report_number": "number"}
_DETAILS |= {name: name for name in ("publisher", "issn", "isbn", "pmid", "language")}


def plain_page(title: str, url: str) -> Record:
    """A page that is no paper's. With no title, it is labelled with its address."""
    label = title.strip() or re.sub(r"^\w+://(?:www\.)?", "", url)[:200]
    return Record(
        "page", title=label, title_derived=not title.strip(), url=url, kind="online", details={"urldate": now()[:10]}
    )


def read(content: bytes, url: str) -> Record:
    soup = BeautifulSoup(content[:_READ_BYTES], "html.parser", parse_only=SoupStrainer(["meta", "title"]))
    tags = defaultdict[str, list[str]](list)
    for meta in soup.find_all("meta"):
        if value := str(meta.get("content") or "").strip():
            tags[str(meta.get("name") or meta.get("property")).lower().removeprefix("bepress_")].append(value)

    def first(*names: str) -> str:
        return next(
            (value for name in names for value in tags[name if ":" in name or "." in name else f"citation_{name}"]), ""
        )

    if not first("title"):
        record = plain_page(first("og:title") or (soup.title.get_text() if soup.title else ""), url)
        record.doi = first("doi", "prism.doi")
        return record
    venue = next(filter(first, _VENUES), "")
    issuer = next(filter(first, _ISSUERS), "")
    date = first("publication_date", "date", "cover_date", "online_date", "year")
    details = {detail: first(tag) for tag, detail in _DETAILS.items() if first(tag)}
    details |= {"pages": pages(first("firstpage"), first("lastpage")), "date": date}
    return Record(
        "page",
        title=first("title"),
        abstract=first("abstract", "dc.description", "dcterms.abstract"),
        authors=list(dict.fromkeys(tags["citation_author"]))
        or [name for name in first("authors").split(";") if name.strip()],
        venue=first(venue) if venue else "",
        year=date,
        url=url,
        doi=first("doi"),
        arxiv_id=first("arxiv_id"),
        keywords=[term for value in (*tags["citation_keywords"], *tags["citation_keyword"]) for term in terms(value)],
        kind=_VENUES[venue] if venue else _ISSUERS[issuer][0] if issuer else "",
        details=details | ({_ISSUERS[issuer][1]: first(issuer)} if issuer else {}),
        pdf_url=urljoin(url, first("pdf_url")) if re.fullmatch(r"[^\s\[\]]+", first("pdf_url")) else "",
        original={
            name: values
            for name, values in tags.items()
            if name.startswith("citation_") and values and "reference" not in name
        },
    )
