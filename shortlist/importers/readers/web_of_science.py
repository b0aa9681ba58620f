"""Web of Science's tagged text. Its tab-delimited files have the same tags for columns."""

import re
from collections.abc import Iterator

from shortlist.importers.readers import tagged
from shortlist.importers.readers.values import pages
from shortlist.importers.record import Record, Skip
from shortlist.importers.source import Source
from shortlist.text.metadata.works import type_named

_START = re.compile(r"^PT [A-Z]\b", re.MULTILINE)
_LINE = re.compile(r"([A-Z][A-Z0-9])(?:\s|$)")


def recognises(source: Source) -> bool:
    return tagged.opens_with(source, _START) and bool(re.search(r"^(?:TI|AU) ", source.head, re.MULTILINE))


def _split(line: str) -> tagged.Line:
    found = _LINE.match(line)
    return (found[1], line[found.end() :].strip()) if found else (None, line.strip())


def record(where: str, tags: tagged.Tagged) -> Record:
    def listed(text: str) -> list[str]:
        return [each.strip() for each in text.split(";") if each.strip()]

    return Record(
        where,
        title=tags.text("TI"),
        abstract=tags.text("AB"),
        authors=listed(";".join(tags.lines("AF", "AU", "CA", "GP"))),
        venue=tags.text("SO", "CT"),
        year=tags.first("PY", "EA", "PD"),
        doi=tags.first("DI"),
        keywords=listed(tags.text("DE", "ID")),
        kind=type_named(tags.first("PT")),
        details={
            "volume": tags.first("VL"),
            "number": tags.first("IS"),
            "pages": pages(tags.first("BP"), tags.first("EP")),
            "publisher": tags.text("PU"),
            "issn": tags.first("SN"),
        },
        original=tags.tags,
    )


def read(source: Source) -> Iterator[Record | Skip]:
    for where, tags in tagged.records(source, _START, _split):
        yield record(where, tags)
