"""OpenAlex's works."""

from typing import Any

from shortlist.importers.readers.values import at, items, mapping, names, pages, terms, text
from shortlist.importers.record import Record
from shortlist.importers.source import Source
from shortlist.text.metadata.works import type_named


def recognises(item: dict[str, Any]) -> bool:
    return "authorships" in item or "abstract_inverted_index" in item or "openalex.org/W" in text(item.get("id"))


def _abstract(index: object) -> str:
    """The text of an inverted index, which gives each word with its places."""
    places = ((text(place).removesuffix(".0"), word) for word, all_ in mapping(index).items() for place in items(all_))
    placed = {int(place): word for place, word in places if place.isdecimal() and len(place) < 9}
    return " ".join(placed[n] for n in sorted(placed))


def read(item: dict[str, Any], where: str, source: Source) -> Record:
    location, biblio = mapping(item.get("primary_location")), mapping(item.get("biblio"))
    venue = at(location, "source", "display_name") or location.get("raw_source_name")
    return Record(
        where,
        title=text(item.get("title") or item.get("display_name")),
        abstract=_abstract(item.get("abstract_inverted_index")) or text(item.get("abstract")),
        authors=names([at(each, "author") or at(each, "raw_author_name") for each in items(item.get("authorships"))]),
        venue=text(venue or at(item, "host_venue", "display_name")),
        year=text(item.get("publication_year") or item.get("publication_date")),
        url=text(location.get("landing_page_url") or item.get("doi") or item.get("id")),
        doi=text(item.get("doi")),
        keywords=terms(item.get("keywords")),
        kind=type_named(text(location.get("raw_type"))) or type_named(text(item.get("type"))),
        details={
            "volume": text(biblio.get("volume")),
            "number": text(biblio.get("issue")),
            "pages": pages(biblio.get("first_page"), biblio.get("last_page")),
            "pmid": text(at(item, "ids", "pmid")).rpartition("/")[2],
            "language": text(item.get("language")),
            "retracted": "yes" if item.get("is_retracted") is True else "",
        },
        pdf_url=text(at(item, "best_oa_location", "pdf_url") or location.get("pdf_url")),
        original={name: value for name, value in item.items() if name != "abstract_inverted_index"},
    )
