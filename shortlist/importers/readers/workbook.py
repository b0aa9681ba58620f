"""Excel's xlsx: every sheet that has a column of titles or abstracts."""

import warnings
from collections.abc import Iterator
from io import BytesIO
from itertools import chain, islice
from zipfile import ZipFile

from shortlist import limits
from shortlist.importers.readers import table
from shortlist.importers.record import Record, Refused, Skip
from shortlist.importers.source import Source

_ROWS, _COLUMNS = 1_048_576, 300  # all the rows that Excel has; a cell's address can claim any number


def recognises(source: Source) -> bool:
    return source.start.startswith(b"PK\x03\x04")


def _check(data: bytes) -> None:
    """Refuse a zip that is no workbook or unpacks too large. zipfile never reads past a member's declared size."""
    with ZipFile(BytesIO(data)) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise Refused("it is a zip archive, but no xlsx workbook. Unpack it, or save it as xlsx or CSV.")
        unpacked = sum(member.file_size for member in archive.infolist())
    if unpacked > min(limits.FILE_BYTES, 4 * limits.MB + limits.UNPACK_RATIO * len(data)):
        raise Refused("it unpacks to far more than any list of papers. Save it as CSV.")


def _sheets(data: bytes) -> list[list[tuple[str, list[str]]]]:
    from openpyxl import load_workbook

    sheets = []
    with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which hold no papers
        book = load_workbook(BytesIO(data), read_only=True, data_only=True)
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # some programs state them wrongly
            name = f"sheet {sheet.title}, " if len(book.worksheets) > 1 else ""
            rows = enumerate(islice(sheet.iter_rows(values_only=True), _ROWS), 1)
            filled = ((number, row[:_COLUMNS]) for number, row in rows if any(row[:_COLUMNS]))
            sheets.append([(f"{name}row {n}", ["" if c is None else str(c) for c in row]) for n, row in filled])
    return sheets


def read(source: Source) -> Iterator[Record | Skip]:
    try:
        _check(source.data)
        sheets = _sheets(source.data)
    except Refused:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip, XML and number parsers raise
        raise Refused("the workbook is damaged, or declares XML entities. Save it again, or as CSV.") from error
    tables = []
    for rows in filter(None, sheets):
        known = [table.known_columns(cells) for _, cells in rows[: table.HEADER_WITHIN]]
        if max(known):
            at = known.index(max(known))
            header = rows[at][1] + [""] * (max(len(cells) for _, cells in rows) - len(rows[at][1]))
            tables.append(table.read(rows[at + 1 :], header, source.folder))
    if not tables:
        raise Refused("no sheet has a column named Title or Abstract. Add a header row.")
    yield from chain.from_iterable(tables)
