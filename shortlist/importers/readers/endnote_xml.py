"""EndNote's XML, which Mendeley, Zotero and the screening tools write too."""

import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from shortlist.importers.readers import user_data
from shortlist.importers.readers.user_data import own_words, without_notices
from shortlist.importers.readers.values import in_its_place, standard_number, terms
from shortlist.importers.readers.xml_elements import elements
from shortlist.importers.record import Record, Skip
from shortlist.importers.source import Source
from shortlist.text.markup.html_notes import as_markdown
from shortlist.text.markup.maths import script
from shortlist.text.metadata.dates import day_of
from shortlist.text.metadata.works import type_named

_DETAILS = {
    **{name: name for name in ("volume", "number", "pages", "publisher")},
    "address": "pub-location",
    "series": "titles/tertiary-title",
}
_INTERNAL = "internal-pdf://"


def recognises(source: Source) -> bool:
    return source.head.lstrip().startswith("<") and bool(re.search(r"<xml>\s*<records>", source.head, re.IGNORECASE))


def _text(element: Element) -> str:
    """An element's styled runs, joined. A title keeps its italics."""
    pieces = [element.text or ""]
    for run in element:
        words, face = "".join(run.itertext()), run.get("face", "")
        sign = "^" if "superscript" in face else "_" if "subscript" in face else ""
        words = f"<i>{words}</i>" if "italic" in face and element.tag == "title" and not sign else words
        pieces += [script(sign, words) if sign else words, (run.tail or "") if (run.tail or "").strip() else ""]
    return "".join(pieces).replace("\r", "\n").strip()


def _attachment(link: str, element: Element) -> str:
    """EndNote keeps its own files in LIBRARY.Data/PDF, beside the library."""
    if not link.startswith(_INTERNAL):
        return link
    database = element.find("database")
    library = database.get("path", "") if database is not None else ""
    return f"{library.removesuffix('.enl')}.Data/PDF/{unquote(link.removeprefix(_INTERNAL))}"


def _record(element: Element, where: str, folder: Path | None) -> Record:
    def every(path: str) -> list[str]:
        return list(filter(None, map(_text, element.findall(path))))

    def field(*paths: str) -> str:
        return next((text for path in paths for text in every(path)), "")

    typed = element.find("ref-type")
    named = type_named(typed.get("name", "") if typed is not None else "", field("work-type")) or "misc"
    number, is_edited = field("isbn"), typed is not None and typed.get("name") == "Edited Book"
    authors, editors = every("contributors/authors/author"), every("contributors/secondary-authors/author")
    remarks = own_words(
        [field("notes")], among_fields=field("remote-database-provider") in ("NLM", "Ovid Technologies")
    )
    attached = [_attachment(link, element) for link in every("urls/pdf-urls/url")]
    details = {name: field(path) for name, path in _DETAILS.items()}
    details |= {"edition": "" if named == "article" else field("edition")}  # an article's is the date it went online
    details["date"] = day_of(field("dates/year"), field("dates/pub-dates/date"))
    if named == "online":  # these two hold when it was accessed
        details["urldate"] = day_of(details.pop("volume"), details.pop("number"))
    found = Record(
        where,
        title=field("titles/title"),
        abstract=without_notices(field("abstract")),
        authors=[] if is_edited else authors,
        editors=authors if is_edited else editors,
        venue="" if named == "book" else field("titles/secondary-title", "periodical/full-title", "titles/alt-title"),
        year=field("dates/year", "dates/pub-dates/date"),
        url=field("urls/related-urls/url", "urls/web-urls/url"),
        doi=field("electronic-resource-num"),
        keywords=every("keywords/keyword"),
        kind=named,
        details=standard_number(number, named) | {name: text for name, text in details.items() if text},
        pdf_url=next((link for link in attached if link.startswith("http")), ""),
        original={child.tag: text for child in element if (text := "; ".join(filter(str.strip, child.itertext())))},
        tags=terms(field("label")),
        note="\n\n".join(filter(None, (as_markdown(field("research-notes")), remarks))),
        files=user_data.files(attached, folder),
        own=element.find("database") is not None,
    )
    return in_its_place(found)


def read(source: Source) -> Iterator[Record | Skip]:
    for number, element in enumerate(elements(source.text, ("record",)), 1):
        yield _record(element, f"record {number}", source.folder)
