"""MEDLINE, which PubMed saves as .nbib or .txt."""

import re
from collections.abc import Iterator

from shortlist.importers.readers import tagged
from shortlist.importers.record import Record, Skip
from shortlist.importers.source import Source
from shortlist.text.metadata.names import from_vancouver

_START = re.compile(r"^\ufeff?PMID- ?\d", re.MULTILINE)
_LINE = re.compile(r"\ufeff?([A-Z]{2,4})\s{0,2}[-–—](?:\s|$)")


def recognises(source: Source) -> bool:
    return tagged.opens_with(source, _START)


def _split(line: str) -> tagged.Line:
    found = _LINE.match(line)
    return (found[1], line[found.end() :].strip()) if found else (None, line.rstrip())


def _unwrapped(lines: list[str]) -> list[str]:
    """A tag's values. One that was too long goes on in an indented line."""
    return [" ".join(value.split()) for value in re.split(r"\n(?! )", "\n".join(lines)) if value]


def record(where: str, tags: tagged.Tagged) -> Record:
    title, ids = tags.first("TI", "BTI", "TT"), (*tags.lines("LID"), *tags.lines("AID"))
    groups = [f"{{{name}}}" for name in tags.lines("CN")]
    kind = "article" if not tags.lines("BTI") else "incollection" if tags.lines("TI") else "book"
    numbered = (found[1] for each in tags.lines("LID") if (found := re.fullmatch(r"(e?\d+)(?: \[pii\])?", each)))
    return Record(
        where,
        title=title if re.search(r"\.[A-Z]?\.$", title) else title.removesuffix("."),
        abstract=tags.text("AB", "OAB"),
        authors=(tags.lines("FAU") or [from_vancouver(name) for name in tags.lines("AU")]) + groups,
        editors=tags.lines("FED"),
        venue="" if kind == "book" else tags.first("JT", "TA", "BTI"),
        year=tags.first("DP", "DEP"),
        url=f"https://pubmed.ncbi.nlm.nih.gov/{tags.first('PMID')}/",
        doi=next((each for each in ids if each.endswith("[doi]")), ""),
        keywords=[term.replace("*", "") for term in (*tags.lines("OT"), *tags.lines("MH"))],
        kind=kind,
        details={
            "volume": tags.first("VI"),
            "number": tags.first("IP"),
            "pages": tags.first("PG"),
            "eid": "" if tags.first("PG") else next(numbered, ""),
            "publisher": tags.first("PB"),
            "address": "" if kind == "article" else tags.first("PL"),  # a journal's is only its country
            "pmid": tags.first("PMID"),
            "pmcid": tags.first("PMC"),
            "language": tags.first("LA"),
            "shortjournal": tags.first("TA"),
            "retracted": "yes" if "Retracted Publication" in tags.lines("PT") else "",
        },
        original=tags.tags,
    )


def read(source: Source) -> Iterator[Record | Skip]:
    for where, wrapped in tagged.records(source, _START, _split):
        yield record(where, tagged.Tagged({tag: _unwrapped(lines) for tag, lines in wrapped.tags.items()}))
