"""RIS, as Zotero, EndNote, Scopus, Ovid and Embase write it."""

import re
from collections.abc import Iterator
from pathlib import Path

from shortlist.importers.readers import tagged, user_data
from shortlist.importers.readers.kinds import kind
from shortlist.importers.readers.values import pages, terms
from shortlist.importers.record import Record, Skip
from shortlist.importers.source import Source

_DASH = r"[ \t\xa0]{1,3}[-–—](?:[ \t\xa0]|$)"  # also as a word processor leaves it
_START = re.compile(rf"^[ \t\ufeff]{{0,9}}TY{_DASH}", re.MULTILINE | re.IGNORECASE)
_LINE = re.compile(rf"[ \t\ufeff]{{0,9}}([A-Za-z][A-Za-z0-9](?=  )|[A-Z][A-Z0-9]){_DASH}")
# Databases put their own bookkeeping where Zotero puts the user's notes.
_BOOKKEEPING = re.compile(
    r"(?i)export date|cited by|times cited|conference code|publisher copyright|copyright|doi:|L\d{6}|\d{4}-\d{3}[\dX]"
)


def recognises(source: Source) -> bool:
    return tagged.opens_with(source, _START)


def _split(line: str) -> tagged.Line:
    found = _LINE.match(line)
    return (found[1].upper(), line[found.end() :].rstrip()) if found else (None, line.rstrip())


def _record(where: str, tags: tagged.Tagged, folder: Path | None) -> Record:
    remark = tags.text("N1")
    is_own = not _BOOKKEEPING.match(remark) and tags.first("DP") not in ("NLM", "Ovid Technologies")
    links = [link for line in tags.lines("UR", "L2", "LK") for link in re.split(r";\s+", line.strip()) if link]
    attached = [*tags.lines("L1"), *tags.lines("L4")]
    keywords = tags.lines("KW")
    number = tags.first("SN")
    return Record(
        where,
        title=tags.text("TI", "T1", "CT", "BT", "ST"),
        abstract=tags.text("AB", "N2"),
        authors=[name.strip() for name in tags.lines("AU", "A1") if name.strip()],
        venue=tags.first("JF", "T2", "JO", "C3", "JA", "J2", "J1")
        or (tags.first("BT") if tags.lines("TI", "T1") else ""),
        year=" ".join(tags.first(tag) for tag in ("PY", "Y1", "DA")),
        url=links[0] if links else "",
        doi=f"{tags.first('DO', 'DI')} {tags.first('M3')} {' '.join(link for link in links if 'doi.org/' in link)}",
        arxiv_id=next((line for line in (*links, tags.first("AN"), tags.first("M1")) if "arxiv" in line.lower()), ""),
        keywords=terms(keywords[0]) if len(keywords) == 1 and ";" in keywords[0] else keywords,
        kind=kind(tags.first("TY")),
        details={
            "volume": tags.first("VL"),
            "number": tags.first("IS"),
            "pages": pages(tags.first("SP"), tags.first("EP")),
            "publisher": tags.first("PB"),
            "address": tags.first("CY"),
            "editor": " and ".join(tags.lines("ED", "A2")),
            "isbn" if re.match(r"(?:\d-?){9}", number) else "issn": number,
        },
        pdf_url=next((link for link in attached if link.startswith("http")), ""),
        original=tags.tags,
        key=tags.first("ID"),
        tags=terms(";".join(tags.lines("LB"))),
        note="\n\n".join(filter(None, (tags.text("RN"), user_data.note(remark) if is_own else ""))),
        pdf=user_data.pdf(attached, folder),
        title_derived="derived title" in tags.lines("C8"),
    )


def read(source: Source) -> Iterator[Record | Skip]:
    for where, tags in tagged.records(source, _START, _split):
        yield _record(where, tags, source.folder)
