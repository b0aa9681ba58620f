"""Papers out of the library, in any format, a few at a time."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

from shortlist.db.store import Store
from shortlist.errors import ShortlistError
from shortlist.exporters import bibtex, calendar, csl, jsonl, markdown, references, ris, spreadsheet, web_page
from shortlist.exporters.selection import Selection
from shortlist.system.files import replacing, write_text

_WRITERS: dict[str, Callable[[Selection], Iterator[str]]] = {
    "markdown": markdown.render,
    "bibtex": lambda selection: bibtex.render(selection, selection.warnings),
    "ris": ris.render,
    "csl-json": csl.render,
    "csv": spreadsheet.render,
    "jsonl": jsonl.render,
    "html": web_page.render,
    "ics": calendar.render,
    "references": references.render,
}


def render(selection: Selection) -> Iterator[str]:
    """The document in pieces, with the papers in the order given."""
    options = selection.options
    if options.template and options.format != "markdown":
        raise ShortlistError(f"A template cannot shape {options.format}. Leave one out, or use --format markdown.")
    if options.csl and options.format not in ("markdown", "references"):
        raise ShortlistError(f"A citation style cannot shape {options.format}. Use --format references or markdown.")
    return _WRITERS[options.format](selection)


def refuse_library(store: Store, path: Path) -> None:
    if os.path.realpath(path) in {f"{store.path}{part}" for part in ("", "-wal", "-shm")}:
        raise ShortlistError(f"{path} is the library itself. Name another file.")


def write(selection: Selection, path: Path, *, overwrite: bool) -> None:
    """Write the whole file or none of it. One that exists is replaced only with `overwrite`."""
    refuse_library(selection.store, path)
    if selection.options.format == "references":
        content = references.document(selection, path.suffix)
        with replacing(path, overwrite=overwrite) as scratch:
            scratch.write_bytes(content)
    else:
        write_text(path, render(selection), overwrite=overwrite)
