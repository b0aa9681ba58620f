"""Paper Copilot's lists, one file to a conference. Only the file's name and the `bibtex` field say which."""

import re
from typing import Any

from shortlist.importers.readers.values import names, terms, text
from shortlist.importers.record import Record
from shortlist.importers.source import Source
from shortlist.text.metadata.venues import KNOWN, short_venue

_FILE_NAME = re.compile(r"(\d?[a-z]+)[ _-]?((?:19|20)\d\d)(?!\d)", re.IGNORECASE)


def recognises(item: dict[str, Any]) -> bool:
    return "author" in item and "status" in item and ("site" in item or "track" in item or "aff" in item)


def _cited(bibtex: str, field: str) -> str:
    found = re.search(rf"\b{field}\s*=\s*[{{\"]([^\n]{{1,400}}?)[}}\"]\s*(?:,|}}|$)", bibtex, re.IGNORECASE | re.M)
    return found[1].replace("{", "").replace("}", "") if found else ""


def _conference(file_name: str, bibtex: str) -> tuple[str, str]:
    named = _FILE_NAME.search(file_name)
    venue = short_venue(named[1])[0] if named else ""
    if named and venue in KNOWN:
        return venue, named[2]
    if cited := _cited(bibtex, "booktitle"):
        return cited, _cited(bibtex, "year")
    return (venue.upper(), named[2]) if named else ("", _cited(bibtex, "year"))


def read(item: dict[str, Any], where: str, source: Source) -> Record:
    def field(name: str) -> str:
        return text(item.get(name))

    venue, year = _conference(source.name, field("bibtex"))
    side = re.search("workshop|findings", f"{field('status')} {field('track')}", re.IGNORECASE)
    forum = field("site") if "openreview.net/forum" in field("site") else field("openreview")
    return Record(
        where,
        title=field("title"),
        abstract=field("abstract"),
        authors=[name for name in names(item.get("author")) if name != "Anonymous"],
        venue=f"{venue} {side[0].title()}" if venue and side else venue,
        year=year,
        url=field("site") or forum or field("oa"),
        doi=field("doi") or _cited(field("bibtex"), "doi"),
        arxiv_id=field("arxiv"),
        openreview_id=forum.partition("?id=")[2].partition("&")[0],
        keywords=terms(item.get("keywords")),
        decision=field("status"),
        pdf_url=field("pdf") if "://" in field("pdf") else forum.replace("/forum?", "/pdf?"),
        original=item,
        revisable=True,
    )
