"""Rows of cells, from delimited text or a workbook: finds the header, and reads each row under it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from shortlist.importers.readers import columns, user_data, web_of_science
from shortlist.importers.readers.tagged import Tagged
from shortlist.importers.readers.user_data import own_words
from shortlist.importers.record import Record, Skip
from shortlist.text.metadata.names import run_together

HEADER_WITHIN = 30  # rows, for the titles and remarks that people put above it
_TOTAL = re.compile(r"(?i)(?:grand )?(?:total|sum|count)[\d\s.,:]*")
_DEFUSED_FORMULA = re.compile(r"'+[=+\-@]")


def is_web_of_science(header: Sequence[str]) -> bool:
    return {"TI", "AU"} <= {name.strip().upper() for name in header}


def known_columns(row: Sequence[str]) -> int:
    """How many columns the row names, as a header. Zero unless a title or an abstract is among them."""
    if is_web_of_science(row):
        return len(row)
    roles = {columns.role(cell) for cell in row[:500]} - {None}
    return len(roles) if roles & {"title", "abstract"} else 0


def record(fields: dict[str, str], where: str, folder: Path | None) -> Record:
    found = columns.read(fields, where, folder)
    if not found.verbatim:
        found.note = own_words([found.note]) if found.note else ""
    if fields.get("Item Type") and "Key" in fields:  # Zotero, whose Key is an id that nobody cites by
        found.key, found.own = user_data.extra(fields.get("Extra", ""))[0].get("citation-key", ""), True
    if "Item Title" in fields and len(found.authors) == 1:
        found.authors = run_together(fields.get("Authors", ""))
    if "Covidence #" in fields:
        found.key = ""  # its Ref is the number in a database
    return found


def read(
    rows: Iterable[tuple[str, list[str]] | Skip], header: list[str], folder: Path | None
) -> Iterator[Record | Skip]:
    """The rows under `header`, each given with its place."""
    header = [name.strip() for name in header]
    tagged = is_web_of_science(header)
    for row in rows:
        if isinstance(row, Skip):
            yield row
            continue
        where, cells = row
        stripped = [cell.strip() for cell in cells]
        if not any(stripped) or stripped == header:
            continue
        if any(stripped[len(header) :]):
            yield Skip(where, "it has more cells than the header, so a quote may be missing")
            continue
        if _TOTAL.fullmatch(" ".join(filter(None, stripped))):
            yield Skip(where, "a row of totals", unreadable=False)
            continue
        fields = dict.fromkeys(header[: len(cells)], "")
        for name, cell in zip(header, cells, strict=False):
            fields[name] = fields[name] or (cell[1:] if _DEFUSED_FORMULA.match(cell) else cell if cell.strip() else "")
        if tagged:
            yield web_of_science.record(where, Tagged({name.upper(): [cell] for name, cell in fields.items() if cell}))
        else:
            yield record(fields, where, folder)
