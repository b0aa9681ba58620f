"""Ovid's text exports: with two-letter tags, or with a label above each field."""

import re
from collections.abc import Iterator

from shortlist.importers.readers import tagged
from shortlist.importers.readers.user_data import without_notices
from shortlist.importers.record import Record, Skip
from shortlist.importers.source import Source
from shortlist.text.metadata.names import from_vancouver
from shortlist.text.metadata.works import type_named

_START = re.compile(r"^<\d+\.? ?>[ \t]*$", re.MULTILINE)
_TAGGED = re.compile(r"([A-Z][A-Z0-9]) {1,2}- ?(.*)")
_LABELS = {
    "Title": "TI",
    "Source": "SO",
    "Author": "AU",
    "Authors": "AU",
    "Authors Full Name": "FA",
    "Abstract": "AB",
    "Digital Object Identifier": "DO",
    "DOI": "DO",
    "Publication Type": "PT",
    "Year of Publication": "YR",
    "Subject Headings": "MH",
    "MeSH Subject Headings": "MH",
    "Keyword": "KW",
    "Keyword Heading": "KW",
    "ISSN": "IS",
    "URL": "UR",
}
# "Lancet. 31(4):220-8, 2018 Apr." in MEDLINE, "Lancet. 31 (4) (pp 220-228), 2018." in Embase, and
# "Lancet. Vol.31(4), 2018, pp. 220-228." in PsycInfo.
_JOURNAL_ENDS = re.compile(r"\.\s+(?=(?:Vol\.\s?)?\d|\(|Conference:|:|,)")
_VOLUME = re.compile(r"(?:^|\.\s+)(?:Vol\.\s?)?(\d+)(?: Suppl \w+)?\s?(?:\((?!pp|no pag)([^()]*)\))?\s?(?=[:(,])")
_PAGES = re.compile(r"(?:\bpp\.? |[\d)]:)([A-Za-z]?\d+[A-Za-z]?(?:-[A-Za-z]?\d+[A-Za-z]?)?)")
_YEAR = re.compile(r"(?:, |Publication: \D*(?:\d\d? \D+)?)(\d{4})\b")


def recognises(source: Source) -> bool:
    return tagged.opens_with(source, _START) and bool(re.search(r"(?m)^(?:TI  - |Title$)", source.head))


def _split(line: str) -> tagged.Line:
    if found := _TAGGED.fullmatch(line):
        return found[1], found[2].strip()
    if line[:1].strip():
        return _LABELS.get(line.strip(), line.strip()), ""
    return None, line.strip()


def _record(where: str, tags: tagged.Tagged) -> Record:
    def listed(*names: str) -> list[str]:
        return [each.strip() for each in re.split("[;\n]", tags.text(*names)) if each.strip()]

    source = " ".join(tags.text("SO").split())
    journal = _JOURNAL_ENDS.split(source, maxsplit=1)[0]
    volume, pages, year = (pattern.search(source[len(journal) :]) for pattern in (_VOLUME, _PAGES, _YEAR))
    return Record(
        where,
        title=" ".join(tags.text("TI").split()).removesuffix("."),
        abstract=without_notices(tags.text("AB")),
        authors=[
            re.sub(r"(?<=\w\w)\.$", "", name) if "," in name else from_vancouver(name) for name in listed("FA", "AU")
        ],
        venue=journal.removesuffix("."),
        year=tags.first("YR") or (year[1] if year else tags.first("DP")),
        url=tags.first("UR"),
        doi=tags.first("DO", "DI"),
        keywords=[term.replace("*", "") for term in (*listed("KW"), *listed("MH"))],
        kind=type_named(tags.first("PT").partition(".")[0]) or "article",
        details={
            "volume": volume[1] if volume else "",
            "number": (volume[2] or "") if volume else "",
            "pages": pages[1] if pages else "",
            "issn": tags.first("IS"),
        },
        original=tags.tags,
    )


def read(source: Source) -> Iterator[Record | Skip]:
    for where, tags in tagged.records(source, _START, _split):
        if tags.lines("TI", "AB"):  # the search strategy comes first
            yield _record(where, tags)
