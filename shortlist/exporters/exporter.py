"""Papers out of the library, in any format, a few at a time."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from shortlist.db.store import Store
from shortlist.errors import ShortlistError
from shortlist.exporters.options import ExportOptions
from shortlist.exporters.selection import Selection
from shortlist.files import write_text

if TYPE_CHECKING:
    from shortlist.exporters.vault import VaultReport

# Each module has `render(selection)`, and is imported only when its format is asked for.
_WRITERS = {
    "markdown": "markdown",
    "bibtex": "bibtex",
    "ris": "ris",
    "csl-json": "csl",
    "csv": "spreadsheet",
    "jsonl": "jsonl",
}


class Exporter:
    def __init__(self, store: Store) -> None:
        self._store = store

    def render(self, ids: Sequence[int], options: ExportOptions) -> Iterator[str]:
        """The document in pieces, with the papers in the order given."""
        if options.template and options.format != "markdown":
            raise ShortlistError(f"A template cannot shape {options.format}. Leave one out, or use --format markdown.")
        writer = import_module(f"shortlist.exporters.{_WRITERS[options.format]}")
        pieces: Iterator[str] = writer.render(Selection(self._store, ids, options))
        return pieces

    def write(self, ids: Sequence[int], options: ExportOptions, path: Path, *, overwrite: bool) -> None:
        """All or nothing. Raises `FileExists` unless `overwrite` allows a file to be replaced."""
        if os.path.realpath(path) in {f"{self._store.path}{part}" for part in ("", "-wal", "-shm")}:
            raise ShortlistError(f"{path} is the library itself. Name another file.")
        write_text(path, self.render(ids, options), overwrite=overwrite)

    def vault(self, ids: Sequence[int], folder: Path) -> VaultReport:
        """Write or refresh one Obsidian note for each paper, and their index."""
        from shortlist.exporters.vault import Vault

        return Vault(folder).update(Selection(self._store, ids, ExportOptions()))
