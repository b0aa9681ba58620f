"""RIS, as Zotero, EndNote, Scopus, Ovid and Embase write it."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from shortlist.importers.readers import tagged, user_data
from shortlist.importers.readers.user_data import own_words, without_notices
from shortlist.importers.readers.values import citation_key, in_its_place, pages, standard_number, terms
from shortlist.importers.record import Record, Skip
from shortlist.importers.source import Source
from shortlist.model import KINDS
from shortlist.text.metadata.dates import year_in
from shortlist.text.metadata.names import from_vancouver, surname_first
from shortlist.text.metadata.works import FINER, ROLES, VARIABLES, type_named

_DASH = r"[ \t\xa0]{1,3}[-–—](?:[ \t\xa0]|$)"  # also as a word processor leaves it
_START = re.compile(rf"^[ \t\ufeff]{{0,9}}TY{_DASH}", re.MULTILINE | re.IGNORECASE)
_LINE = re.compile(rf"[ \t\ufeff]{{0,9}}([A-Za-z][A-Za-z0-9](?=  )|[A-Z][A-Z0-9]){_DASH}")
_CUSTOM = re.compile(r"([a-z-]+): ?(.*)")  # in C8, what an export found no tag for
_UNTAGGED = ("type", "school", "institution", "retracted", *(each.detail for each in VARIABLES))
# The tags that go elsewhere than into `details`.
_READ = frozenset(
    """TY ER ID TI T1 CT BT AB N2 AU A1 A2 A3 A4 ED JF T2 JO JA J1 C3 C8 PY Y1 UR L1 L2 L3 L4 LK DO DI KW SP EP SN LB RN
    N1""".split()
).union(each.ris for each in VARIABLES)
_EPPI = "eppi-reviewer"  # a keyword on each of its records


def recognises(source: Source) -> bool:
    return tagged.opens_with(source, _START)


def _split(line: str) -> tagged.Line:
    found = _LINE.match(line)
    return (found[1].upper(), line[found.end() :].rstrip()) if found else (None, line.rstrip())


def _venue(tags: tagged.Tagged) -> str:
    """Scopus names a conference in C3, where Cochrane lists database numbers."""
    conference = "" if re.match(r"(?i)(?:pubmed|embase|ctgov|ictrp|cinahl)\b", tags.first("C3")) else tags.first("C3")
    book = tags.first("BT") if tags.lines("TI", "T1") else ""
    if tags.first("TY") == "CASE":
        return tags.first("A2", "T2")  # its reporter
    if conference.startswith("Proceedings") and not tags.first("JF", "T2", "JO").startswith("Proceedings"):
        return conference  # and T2 is the meeting
    return tags.first("JF", "T2", "JO") or conference or tags.first("JA", "J2", "J1") or book


def _details(tags: tagged.Tagged, kind: str) -> dict[str, str]:
    details = {each.detail: tags.first(each.ris) for each in VARIABLES if each.ris}
    details["pages"] = pages(tags.first("SP"), tags.first("EP"))
    details |= standard_number(tags.first("SN"), kind) | ({"number": tags.first("IS")} if tags.first("IS") else {})
    details |= {"pubstate": "in press"} if tags.first("TY") == "INPR" else {}
    # Databases put other things under these tags: a date, a DOI, a page, the title or the journal once more.
    is_other = {
        "edition": tags.first("TY") == "JOUR" and len(details["edition"]) >= 8,
        "genre": "10." in details["genre"],
        "origdate": not details["origdate"][:4].isdigit(),
        "section": tags.first("TY") == "JOUR",
        "shorttitle": details["shorttitle"] == tags.first("TI", "T1", "CT", "BT", "ST"),
        "shortjournal": details["shortjournal"] == _venue(tags),
    }
    unknown = {tag: tags.lines(tag) for tag in tags.tags if tag not in _READ and "arXiv:" not in tags.first(tag)}
    known = {name: text for name, text in details.items() if not is_other.get(name)}
    return known | {f"ris:{tag}": json.dumps(lines) for tag, lines in unknown.items() if any(lines)}


def _as_book(book: Record, tags: tagged.Tagged, secondary: list[str], tertiary: list[str]) -> None:
    """Of a whole book, T2 is the series, SP the number of pages, and A3 an editor. A2 is then the series' editor."""
    if tertiary:
        book.editors = [name for name in book.editors if name not in secondary] + tertiary
        book.roles |= {"collection-editor": secondary} if secondary else {}
    if tags.first("TY") == "EDBOOK" and not book.editors:
        book.authors, book.editors = [], book.authors
    if book.kind == "book" and book.venue == tags.first("T2") and not book.details["series"]:
        book.details["series"], book.venue = book.venue, ""
    if book.details["pages"].isdigit():
        book.details["pagetotal"] = book.details.pop("pages")


def record(where: str, tags: tagged.Tagged, folder: Path | None, *, from_zotero: bool = False) -> Record:
    """Zotero exports the user's tags as keywords."""
    links = [link for line in tags.lines("UR", "L2", "LK") for link in re.split(r";\s+|\s+(?=https?:)", line.strip())]
    links = list(filter(None, links))
    attached = [*tags.lines("L1"), *tags.lines("L4")]
    keywords = [keyword for keyword in tags.lines("KW") if keyword != _EPPI]
    keywords = terms(keywords[0]) if len(keywords) == 1 and ";" in keywords[0] else keywords
    named = surname_first if _EPPI in tags.lines("KW") else from_vancouver
    custom = {said[1]: said[2] for line in tags.lines("C8") if (said := _CUSTOM.fullmatch(line))}
    roles = {
        role.csl: [line.partition(": ")[2] for line in tags.lines("C8") if line.startswith(f"{role.csl}: ")]
        for role in ROLES
    }
    custom = {name: text for name, text in custom.items() if name in _UNTAGGED}
    exact_kind = custom.pop("type", "")
    kind = exact_kind if exact_kind in (*KINDS, *FINER) else type_named(tags.first("TY"), tags.first("M3"))
    remarks = own_words(tags.lines("N1"), among_fields=tags.first("DP") in ("NLM", "Ovid Technologies"))

    def people(*roles: str) -> list[str]:
        return [name if "," in name else named(name) for line in tags.lines(*roles) if (name := line.strip())]

    found = Record(
        where,
        title=tags.text("TI", "T1", "CT", "BT", "ST"),
        abstract=without_notices(tags.text("AB", "N2")),
        authors=people("AU", "A1") + (["others"] if "and others" in tags.lines("C8") else []),
        editors=people("ED") if kind in ("patent", "legal_case") else people("ED", "A2"),
        roles={role: names for role, names in (roles | {"translator": people("A4")}).items() if names},
        venue=_venue(tags),
        year=next(filter(year_in, map(tags.first, ("PY", "Y1", "DA"))), ""),
        url=links[0] if links else "",
        doi=" ".join(
            [tags.first("DO", "DI"), tags.first("M3"), tags.first("L3"), *(u for u in links if "doi.org/" in u)]
        ),
        arxiv_id=next((line for line in (*links, tags.first("AN"), tags.first("M1")) if "arxiv" in line.lower()), ""),
        keywords=[] if from_zotero else keywords,
        kind=kind,
        details=_details(tags, kind),
        pdf_url=next((link for link in attached if link.startswith("http")), ""),
        original=tags.tags,
        key=citation_key(tags.first("ID")),
        tags=terms(";".join(tags.lines("LB"))) + (keywords if from_zotero else []),
        note="\n\n".join(filter(None, (tags.text("RN"), remarks))),
        files=user_data.files(attached, folder),
        own=from_zotero or any(link.startswith(("file:", "internal-pdf:")) for link in attached),
        title_derived="derived title" in tags.lines("C8"),
    )
    if tags.first("TY") in ("BOOK", "EDBOOK"):
        _as_book(found, tags, people("A2"), people("A3"))
    found.details |= custom
    return found if "school" in custom else in_its_place(found)


def read(source: Source) -> Iterator[Record | Skip]:
    from_zotero = user_data.is_from_zotero(source.text)
    for where, tags in tagged.records(source, _START, _split):
        yield record(where, tags, source.folder, from_zotero=from_zotero)
