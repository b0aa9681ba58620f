"""A database beside the library that holds only what can be worked out again."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from shortlist.db.engine.connection import Damaged, connect, explained, is_writable


class SideCache:
    """Reading a cache that is missing, damaged or of another `LAYOUT` gives nothing, and writing starts it afresh."""

    SUFFIX: str
    LAYOUT: int
    TABLES: str

    def __init__(self, library: Path) -> None:
        self.path = library.with_name(f"{library.name}.{self.SUFFIX}")
        self.is_writable = is_writable(library)

    def _discard(self) -> None:
        for suffix in ("", "-wal", "-shm") if self.is_writable else ():
            Path(f"{self.path}{suffix}").unlink(missing_ok=True)

    def _rows(self, sql: str, *parameters: object) -> list[Any]:
        if not self.path.exists():
            return []
        try:
            with explained(self.path), closing(connect(self.path)) as db:
                (layout,) = db.execute("PRAGMA user_version").fetchone()
                if layout in (0, self.LAYOUT):
                    return db.execute(sql, parameters).fetchall() if layout else []
        except Damaged:
            pass
        self._discard()
        return []

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        exists = bool(self._rows("SELECT 1"))
        with explained(self.path), closing(connect(self.path)) as db:
            db.execute("PRAGMA synchronous = NORMAL")
            if not exists:
                db.execute("PRAGMA journal_mode = WAL")
                db.executescript(f"BEGIN IMMEDIATE; {self.TABLES} PRAGMA user_version = {self.LAYOUT}; COMMIT")
            db.execute("BEGIN IMMEDIATE")
            yield db
            db.commit()
