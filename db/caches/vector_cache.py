"""Papers' embeddings and term counts, in a database beside the library. It can be deleted at any time."""

import sqlite3
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Literal
from zlib import crc32

from shortlist.db.caches.bulk_reads import BulkReads, PaperText
from shortlist.db.caches.side_cache import SideCache
from shortlist.db.engine.changes import Changes, Checkpoint
from shortlist.db.engine.transactions import AMONG, id_list

Kind = Literal["embeddings", "terms"]
_KINDS: tuple[Kind, ...] = ("embeddings", "terms")
_COLUMNS = "serial INTEGER PRIMARY KEY AUTOINCREMENT, id INTEGER UNIQUE, digest INTEGER, data BLOB"
_AT_A_TIME = 2_000


def _digest(text: PaperText) -> int:
    return crc32("\0".join(text[1:]).encode(errors="replace"))


class VectorCache(SideCache):
    """Each row has the digest of the text that it was made from. Call `follow` before reading."""

    SUFFIX = "vectors"
    LAYOUT = 1  # raise it when a paper's text is embedded or counted differently
    TABLES = f"""
        CREATE TABLE IF NOT EXISTS embeddings ({_COLUMNS});
        CREATE TABLE IF NOT EXISTS terms ({_COLUMNS});
        CREATE TABLE IF NOT EXISTS state (one PRIMARY KEY, model TEXT, epoch INTEGER, id INTEGER, nonce INTEGER);
        INSERT OR IGNORE INTO state VALUES (1, '', random(), 0, 0);"""

    def __init__(self, library: Path, changes: Changes, reads: BulkReads) -> None:
        super().__init__(library)
        self._changes, self._reads = changes, reads

    def follow(self) -> None:
        """Drop what was made from a text that has changed or gone, whoever changed it."""
        seen = self._rows("SELECT id, nonce FROM state")
        if seen and self.is_writable and Checkpoint(*seen[0]) != self._changes.latest():
            with self._writing() as db:
                self._follow(db)

    def _follow(self, db: sqlite3.Connection) -> None:
        latest, changed = self._changes.since(Checkpoint(*db.execute("SELECT id, nonce FROM state").fetchone()))
        for kind in _KINDS:
            where, ids = ("", []) if changed is None else (f"WHERE id {AMONG}", [id_list(changed)])
            stored = db.execute(f"SELECT id, digest FROM {kind} {where}", ids).fetchall()
            for start in range(0, len(stored), _AT_A_TIME):
                some = stored[start : start + _AT_A_TIME]
                current = self._digests(paper for paper, _ in some)
                if outdated := [paper for paper, digest in some if current.get(paper) != digest]:
                    db.execute(f"DELETE FROM {kind} WHERE id {AMONG}", [id_list(outdated)])
                    db.execute("UPDATE state SET epoch = random()")
        db.execute("UPDATE state SET id = ?, nonce = ?", latest)

    def _digests(self, ids: Iterable[int]) -> dict[int, int]:
        return {text.id: _digest(text) for text in self._reads.texts(ids)}

    def keep(self, kind: Kind, made: Mapping[PaperText, bytes], model: str = "") -> None:
        """Store what was made from these texts, save those that changed meanwhile. A new `model` drops the old's."""
        with self._writing() as db:
            self._follow(db)
            if (
                model
                and db.execute("UPDATE state SET model = ?1, epoch = random() WHERE model != ?1", [model]).rowcount
            ):
                db.execute("DELETE FROM embeddings")
            current = self._digests(text.id for text in made)
            rows = [
                (text.id, _digest(text), data) for text, data in made.items() if current.get(text.id) == _digest(text)
            ]
            db.executemany(f"INSERT OR IGNORE INTO {kind} (id, digest, data) VALUES (?, ?, ?)", rows)

    def get(self, kind: Kind, ids: Iterable[int]) -> dict[int, bytes]:
        return dict(self._rows(f"SELECT id, data FROM {kind} WHERE id {AMONG}", id_list(ids)))

    def epoch(self, model: str) -> int | None:
        """A number that changes whenever embeddings are dropped. None if this model has made none."""
        found = self._rows("SELECT epoch FROM state WHERE model = ? AND EXISTS (SELECT 1 FROM embeddings)", model)
        return int(found[0][0]) if found else None

    def count(self, model: str) -> int:
        found = self._rows("SELECT (SELECT count(*) FROM embeddings) FROM state WHERE model = ?", model)
        return int(found[0][0]) if found else 0

    def embedded(self, model: str) -> list[int]:
        rows = self._rows("SELECT embeddings.id FROM embeddings, state WHERE model = ?", model)
        return [paper for (paper,) in rows]

    def embeddings_after(self, serial: int, limit: int) -> list[tuple[int, int, bytes]]:
        """The serial number, paper and embedding of the rows that were stored after `serial`."""
        return self._rows("SELECT serial, id, data FROM embeddings WHERE serial > ? ORDER BY 1 LIMIT ?", serial, limit)
