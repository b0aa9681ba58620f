"""CSV and TSV. The header says which delimiter it is: sniffing the rows misreads Scopus's and Zotero's."""

import csv
from collections.abc import Iterator
from io import StringIO
from itertools import islice, takewhile

from shortlist import limits
from shortlist.importers.readers import table
from shortlist.importers.record import Record, Refused, Skip
from shortlist.importers.source import Source

_LONGEST_HEADER = 20_000
_FENCES = ("```", "~~~")


def _is_by_field(source: Source) -> bool:
    return source.head.lstrip().startswith('"TITLE",') and '\n"AUTHOR NAMES",' in source.head


def _header(source: Source) -> tuple[int, str] | None:
    """The header's line and the delimiter."""
    if _is_by_field(source):
        return 0, ","
    best, most = None, 1 if source.is_named_as_prose else 0  # there, "Abstract" alone is a heading
    for number, line in enumerate(islice(source.head.split("\n"), table.HEADER_WITHIN)):
        if line.lstrip().startswith(("@", "%")):  # BibTeX, whose "title = " would pass for a column
            break
        for delimiter in ",;\t|":
            row = next(csv.reader([line[:_LONGEST_HEADER]], delimiter=delimiter, skipinitialspace=True), [])
            if (known := table.known_columns(row)) > most and (known > 2 or max(map(len, row)) < 60):
                best, most = (number, delimiter), known
        if most > 2:
            break
    return best


def recognises(source: Source) -> bool:
    return _header(source) is not None


def _rows(lines: list[str], at: int, delimiter: str, width: int) -> Iterator[tuple[str, list[str]] | Skip]:
    """Each row from line `at` on, with its place. An unclosed quote costs its own row and not those after it."""
    allowance = 10 * len(lines)
    while at < len(lines):
        start, rest = at, map(lines.__getitem__, range(at, len(lines)))
        reader = csv.reader(rest, delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            for cells in reader:
                yield f"line {at + 1}", cells
                at = start + reader.line_num
        except csv.Error as error:
            if (allowance := allowance - (start + reader.line_num - at)) < 0:
                raise Refused("too many of its quotes are unclosed. Export it again.") from error
            line = lines[at].removesuffix("\n")
            cells = line.split("\t") if delimiter == "\t" else next(csv.reader([line], delimiter=delimiter), [])
            at += 1
            is_whole = len(cells) >= width and (delimiter == "\t" or line.count('"') % 2 == 0)
            yield (f"line {at}", cells) if is_whole else Skip(f"line {at}", "a quote is not closed")


def _by_field(rows: Iterator[tuple[str, list[str]] | Skip], source: Source) -> Iterator[Record | Skip]:
    """The records of Embase's layout that has one field to a row, after its name."""
    place = ""
    fields: dict[str, str] = {}
    for row in rows:
        if isinstance(row, Skip):
            yield row
        elif row[1]:
            where, (name, *values) = row
            if name == "TITLE":
                if place:
                    yield table.record(fields, place, source.folder)
                place, fields = where, {}
            fields[name] = "; ".join(filter(None, values))
    if place:
        yield table.record(fields, place, source.folder)


def read(source: Source) -> Iterator[Record | Skip]:
    found = _header(source)
    assert found
    number, delimiter = found
    csv.field_size_limit(limits.FILE_BYTES)
    lines = StringIO(source.text).readlines()
    if any(line.startswith(_FENCES) for line in lines[:number]):  # pasted from a chat or a page of Markdown
        lines = lines[:number] + list(takewhile(lambda line: line.strip() not in _FENCES, lines[number:]))
    header = next(csv.reader(lines[number : number + 1], delimiter=delimiter, skipinitialspace=True))
    if _is_by_field(source):
        return _by_field(_rows(lines, number, delimiter, 2), source)
    return table.read(_rows(lines, number + 1, delimiter, len(header)), header, source.folder)
