"""Fields known by their names: the columns of a sheet, and the keys of someone's own JSON or of papis."""

import re
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any

from shortlist.importers.readers import user_data
from shortlist.importers.readers.values import citation_key, first_link, in_its_place, names, pages, terms, text
from shortlist.importers.record import Record
from shortlist.model import CITATION_DETAILS
from shortlist.text.language.folding import letters
from shortlist.text.metadata.names import author_fields
from shortlist.text.metadata.works import type_named

# Each role's names, the most trusted first, without spaces or letter case.
_NAMES = {
    "title": """title documenttitle articletitle papertitle itemtitle primarytitle titleprimary papername paper titel
        titre titulo""",
    "abstract": "abstract abstractnote abstracttext paperabstract summary description zusammenfassung resume resumen",
    "authors": """authorlist authorfullnames authors author authornames authorsprimary authorshipsauthordisplayname
        authorshipsrawauthorname creators creator autor autoren auteurs autores""",
    "editors": "editors editor authorssecondary",
    "venue": """venue publicationtitle sourcetitle journal journaltitle journalbook journalname booktitle conference
        conferencename conferencetitle publication secondarytitle containertitle publishedin
        journalconference periodicalfull titlesecondary periodicalabbrev primarylocationsourcedisplayname source""",
    "year": """year publicationyear pubyear yearpublished publishedyear publicationdate dateofpublication date published
        publisheddate jahr annee ano""",
    "url": """url link paperurl articleurl paperlink pdflink fulltextlink documenturl website docurl links
        primarylocationlandingpageurl""",
    "doi": "doi itemdoi doilink doiurl",
    "arxiv_id": "arxivid arxiv eprint",
    "openreview_id": "openreviewid",
    "decision": "decision presentation presentationtype",
    "pdf_url": "pdfurl",
    "venue_full": "venuefull",
    "added_at": "addedat dateadded",
    "status_at": "statusat",
    "key": "citationkey citekey bibtexkey ref key",
    "note": "note personalnotes notes mynotes comment comments remarks researchnotes",
    "keywords": """keywords keyword authorkeywords automatictags indexkeywords ieeeterms meshterms categories
        keywordsdisplayname""",
    "tags": "tags tag manualtags labels groups",
    "kind": "kind referencetype itemtype documenttype documentidentifier publicationtype contenttype type",
    "status": "status readstatus readingstatus",
    "read": "read",
    "rating": "rating myrating stars ranking",
    "pdf": "pdf fileattachments files file pdfpath",
    "title_derived": "titlederived",
    "volume": "volume journalvolume bibliovolume",
    "number": "issue journalissue biblioissue number",
    "pages": "pages",
    "first_page": "pagestart startpage firstpage bibliofirstpage",
    "last_page": "pageend endpage lastpage otherpages bibliolastpage",
    "publisher": "publisher",
    "edition": "edition",
    "school": "school",
    "address": "placeofpublication",
    "isbn": "isbn isbns",
    "issn": "issn",
    "pmid": "pmid pubmedid medlinepmid",
    "language": "language languageoforiginaldocument",
    "translators": "translators translator",
}
_ROLES = {name: (role, rank) for role, all_ in _NAMES.items() for rank, name in enumerate(all_.split())}
_AS_TEXT = frozenset(
    """title abstract venue year url doi arxiv_id openreview_id decision pdf_url venue_full added_at status_at
    key note""".split()
)
_DETAILS = frozenset("volume number pages publisher edition school address isbn issn pmid language".split())
_YES = frozenset({"true", "yes", "y", "1", "x", "✓"})
_SCOPUS_ID = re.compile(r" \(\d{6,}\)")
_CONVERSIONS: dict[str, Callable[[Any], object]] = {
    "authors": lambda value: names(_SCOPUS_ID.sub("", value) if isinstance(value, str) else value),
    "editors": names,
    "keywords": terms,
    "tags": terms,
    "kind": lambda value: type_named(text(value)),
    "status": lambda value: user_data.status(text(value)),
    "rating": lambda value: user_data.rating(text(value)),
    "title_derived": lambda value: str(value).lower() in _YES,
}


def role(name: str) -> str | None:
    """What a column holds, if its name is a known one."""
    return _ROLES.get(letters(name[:60]), (None,))[0]


@lru_cache(maxsize=256)
def _plan(header: tuple[str, ...]) -> list[tuple[str, str]]:
    """The known names with their roles, the most trusted last so that it wins."""
    known = [(_ROLES[folded], name) for name in header if (folded := letters(str(name)[:60])) in _ROLES]
    if sum(role == "venue" for (role, _), _ in known) > 1:  # beside a venue, the source is a database or a file
        known = [(role, name) for role, name in known if name.lower() != "source"]
    return [(name, role) for (role, _), name in sorted(known, key=lambda each: -each[0][1])]


def read(fields: dict[str, Any], where: str, folder: Path | None = None) -> Record:
    """`folder` is where relative paths to PDFs start."""
    record = Record(where, original=fields)
    rest = {}
    for name, role in _plan(tuple(fields)):
        if not (value := fields[name]):
            continue
        if role == "note" and record.note and isinstance(value, str):  # the user may have written in either column
            record.note = f"{value}\n\n{record.note}"
        elif role in _AS_TEXT:
            setattr(record, role, value if isinstance(value, str) else text(value) or getattr(record, role))
        elif role in _CONVERSIONS:
            setattr(record, role, _CONVERSIONS[role](value) or getattr(record, role))
        else:
            rest[role] = value
    if "title_derived" in fields and "key" in fields:  # only shortlist writes these
        record.verbatim, record.kind = True, text(fields.get("kind"))
        for role in ("authors", "keywords", "tags"):
            if isinstance(joined := fields.get(role), str):
                setattr(record, role, [each for each in joined.split("; ") if each])
        if isinstance(fields.get("authors"), str) and "editors" in fields:  # a sheet whose names are as they are typed
            authors, parts = author_fields(record.authors)
            record.authors, record.names = list(authors), {"author": parts}
    if not record.verbatim:
        record.url, record.key = first_link(record.url), citation_key(record.key)
    if rest:
        record.details = {role: text(value) for role, value in rest.items() if role in _DETAILS}
        record.details.setdefault("pages", pages(rest.get("first_page"), rest.get("last_page")))
        attached = rest.get("pdf", "")
        record.files = user_data.files(attached.split(";") if isinstance(attached, str) else terms(attached), folder)
        if text(attached).startswith("http"):
            record.pdf_url = record.pdf_url or text(attached)
        record.roles = {"translator": names(rest["translators"])} if "translators" in rest else {}
        if str(rest.get("read")).lower() in _YES:
            record.status = record.status or "read"
    if record.verbatim:
        record.details |= {name: text(fields[name]) for name in CITATION_DETAILS if fields.get(name)}
    return record if record.verbatim or not rest else in_its_place(record)
