"""What has been worked out from PDFs, in a database beside the library. It can be deleted at any time."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from shortlist.db.caches.pdf_text import PdfText
from shortlist.db.caches.side_cache import SideCache
from shortlist.db.engine.transactions import AMONG
from shortlist.model import Block

_TABLES = """
CREATE TABLE IF NOT EXISTS files (path TEXT PRIMARY KEY, stamp TEXT, digest TEXT, problem TEXT);
CREATE TABLE IF NOT EXISTS documents (
    id INTEGER PRIMARY KEY AUTOINCREMENT, digest TEXT UNIQUE, prose INTEGER, awaits TEXT, is_matched INTEGER DEFAULT 0);
CREATE TABLE IF NOT EXISTS texts (digest TEXT PRIMARY KEY, labels TEXT, blocks TEXT);
CREATE TABLE IF NOT EXISTS bibliographies (digest TEXT PRIMARY KEY, text TEXT);
CREATE TABLE IF NOT EXISTS scans (digest TEXT PRIMARY KEY, layer BLOB);
CREATE TABLE IF NOT EXISTS vectors (digest TEXT PRIMARY KEY, model TEXT, data BLOB);
CREATE VIRTUAL TABLE IF NOT EXISTS passages
    USING fts5(prose, section, rest, block UNINDEXED, start UNINDEXED, stop UNINDEXED, tokenize = ascii);
CREATE TABLE IF NOT EXISTS names (paper_id INTEGER PRIMARY KEY, names TEXT);
CREATE TABLE IF NOT EXISTS citations (digest TEXT, paper_id INTEGER, PRIMARY KEY (digest, paper_id)) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS citations_by_paper ON citations (paper_id);
CREATE TABLE IF NOT EXISTS checkpoint (id INTEGER, nonce INTEGER);
"""
_BITS = 24  # a passage's rowid is its document's id, and then this many bits of its own number
_OF_A_DOCUMENT = ("documents", "texts", "bibliographies", "scans", "vectors", "citations")


class Found(NamedTuple):
    """A passage of the document with this digest."""

    digest: str
    number: int


def _terms(phrases: Iterable[Sequence[str]], operator: str) -> str:
    """FTS5's query for some phrases of stems, which hold only letters and digits."""
    return f" {operator} ".join('"' + " ".join(phrase).replace('"', "") + '"' for phrase in phrases)


def _forget(db: sqlite3.Connection, digest: str) -> None:
    for (number,) in db.execute("SELECT id FROM documents WHERE digest = ?", [digest]).fetchall():
        db.execute("DELETE FROM passages WHERE rowid >= ? AND rowid < ?", [number << _BITS, number + 1 << _BITS])
    for table in _OF_A_DOCUMENT:
        db.execute(f"DELETE FROM {table} WHERE digest = ?", [digest])


def _keep(db: sqlite3.Connection, digest: str, text: PdfText) -> None:
    prose = sum(bool(each.prose) for each in text.passages)
    added = db.execute(
        "INSERT OR IGNORE INTO documents (digest, prose, awaits) VALUES (?, ?, ?)", [digest, prose, text.awaits]
    )
    if added.rowcount and added.lastrowid:
        written = (json.dumps(each, ensure_ascii=False) for each in (text.labels, text.blocks))
        db.execute("INSERT INTO texts VALUES (?, ?, ?)", [digest, *written])
        db.execute("INSERT INTO bibliographies VALUES (?, ?)", [digest, text.references])
        db.executemany(
            "INSERT INTO passages (rowid, prose, section, rest, block, start, stop) VALUES (?, ?, ?, ?, ?, ?, ?)",
            ((number, *each) for number, each in enumerate(text.passages, added.lastrowid << _BITS)),
        )


class PdfCache(SideCache):
    """Text is stored by the digest of a file's content."""

    SUFFIX, TABLES = "text", _TABLES
    LAYOUT = 3  # raise it when PDFs are read differently: they are then all read again

    def keep(self, files: Iterable[tuple[str, str, str, str]], texts: Mapping[str, PdfText]) -> None:
        """Store files (path, stamp, digest, problem), and each digest's text."""
        with self._writing() as db:
            db.executemany("REPLACE INTO files VALUES (?, ?, ?, ?)", files)
            for digest, text in texts.items():
                _keep(db, digest, text)

    def forget(self, digests: Iterable[str]) -> None:
        """Drop the text of files as they were before they changed."""
        with self._writing() as db:
            for digest in digests:
                _forget(db, digest)
                db.execute("DELETE FROM files WHERE digest = ?", [digest])

    def files(self, paths: Iterable[str]) -> dict[str, tuple[str, str, str]]:
        """The stamp, digest and problem that each file had when it was last read."""
        rows = self._rows(f"SELECT * FROM files WHERE path {AMONG}", json.dumps(list(paths)))
        return {path: (stamp, digest, problem) for path, stamp, digest, problem in rows}

    def text(self, digest: str) -> tuple[list[Block], list[str]] | None:
        """The document's blocks, and the printed number of each page."""
        for labels, blocks in self._rows("SELECT labels, blocks FROM texts WHERE digest = ?", digest):
            found = [
                Block._make([*first, tuple(map(tuple, turns)), last]) for *first, turns, last in json.loads(blocks)
            ]
            return found, json.loads(labels)
        return None

    def awaiting(self, work: str) -> set[str]:
        """The documents that await "structure" or "tesseract"."""
        return {digest for (digest,) in self._rows("SELECT digest FROM documents WHERE awaits = ?", work)}

    def improve(self, digest: str, text: PdfText | None, layer: bytes = b"") -> None:
        """Store what a document awaited. With no `text` that has failed, and is not tried again.

        A scan's `layer` is a PDF that has each word where the scan shows it.
        """
        with self._writing() as db:
            if text:
                _forget(db, digest)
                _keep(db, digest, text._replace(awaits=""))
                db.execute("INSERT INTO scans VALUES (?, ?)", [digest, layer])
            db.execute("UPDATE documents SET awaits = '' WHERE digest = ?", [digest])

    def layer(self, digest: str) -> bytes:
        return b"".join(layer for (layer,) in self._rows("SELECT layer FROM scans WHERE digest = ?", digest))

    # Passages

    def with_text(self) -> list[str]:
        return [digest for (digest,) in self._rows("SELECT digest FROM documents WHERE prose")]

    def having(self, phrases: Iterable[Sequence[str]], *, ranked: bool = False) -> list[str]:
        """The documents in which one passage has all the phrases. With `ranked`, that with the best comes first."""
        sql = f"SELECT digest FROM (SELECT DISTINCT rowid >> {_BITS} AS id FROM passages(?)) JOIN documents USING (id)"
        if ranked:
            sql = f"""WITH hits AS MATERIALIZED (SELECT rowid >> {_BITS} AS id, rank AS score FROM passages(?))
                SELECT digest FROM (SELECT id, min(score) AS best FROM hits GROUP BY id) JOIN documents USING (id)
                ORDER BY best, id"""
        return [digest for (digest,) in self._rows(sql, _terms(phrases, "AND"))]

    def best(self, phrases: Iterable[Sequence[str]], digests: Sequence[str], limit: int, *, prose: bool) -> list[Found]:
        """The passages of some documents that have most of the phrases, by BM25. With `prose`, only running text."""
        named = dict(self._rows(f"SELECT id, digest FROM documents WHERE digest {AMONG}", json.dumps(digests)))
        if not named or not (terms := _terms(phrases, "OR")):
            return []
        rows = self._rows(
            f"""SELECT rowid FROM passages(?) WHERE rowid >= ? AND rowid < ? AND rowid >> {_BITS} {AMONG}
            ORDER BY bm25(passages, 1, 1, 0.3) LIMIT ?""",
            f"{{prose section}}: ({terms})" if prose else terms,
            *(min(named) << _BITS, max(named) + 1 << _BITS, json.dumps(list(named)), limit),
        )
        return [Found(named[rowid >> _BITS], rowid % (1 << _BITS)) for (rowid,) in rows]

    def places(self, digest: str, first: int, count: int = 1) -> list[tuple[int, int, int]]:
        """The block, start and end of some of a document's passages."""
        sql = f"""SELECT block, start, stop FROM documents CROSS JOIN passages
            WHERE digest = ? AND passages.rowid BETWEEN (id << {_BITS}) + ? AND (id << {_BITS}) + ?"""
        return self._rows(sql, digest, first, first + count - 1)

    def unembedded(self, model: str) -> dict[str, int]:
        """The documents whose passages this model has not embedded, each with how many it has."""
        sql = """SELECT digest, prose FROM documents
            WHERE prose AND awaits != 'structure'
            AND digest NOT IN (SELECT digest FROM vectors WHERE model = ?) ORDER BY id DESC"""
        return dict(self._rows(sql, model))

    def keep_vectors(self, digest: str, model: str, vectors: Sequence[bytes]) -> None:
        with self._writing() as db:
            sql = "REPLACE INTO vectors SELECT digest, ?, ? FROM documents WHERE digest = ? AND prose = ?"
            db.execute(sql, [model, b"".join(vectors), digest, len(vectors)])

    def vectors(self, digests: Sequence[str], model: str) -> list[tuple[str, bytes]]:
        return self._rows(
            f"SELECT digest, data FROM vectors WHERE model = ? AND digest {AMONG}", model, json.dumps(digests)
        )

    # References

    def matching_state(self) -> tuple[tuple[int, int] | None, list[str], list[str]]:
        """How far into the library's changes references have been matched, and the digests matched and not."""
        documents = self._rows("SELECT digest, is_matched FROM documents")
        checkpoint = next(iter(self._rows("SELECT * FROM checkpoint")), None) if documents else None
        return checkpoint, [d for d, done in documents if done], [d for d, done in documents if not done]

    def names(self, ids: Iterable[int] | None = None) -> dict[int, str]:
        """The names by which some papers, or all, were looked for."""
        if ids is None:
            return dict(self._rows("SELECT * FROM names"))
        return dict(self._rows(f"SELECT * FROM names WHERE paper_id {AMONG}", json.dumps(list(ids))))

    def bibliographies(self, digests: Sequence[str]) -> Iterator[tuple[str, str]]:
        for start in range(0, len(digests), 500):
            yield from self._rows(
                f"SELECT * FROM bibliographies WHERE digest {AMONG}", json.dumps(digests[start:][:500])
            )

    def keep_matches(
        self,
        checkpoint: tuple[int, int],
        renamed: Mapping[int, str],
        digests: Iterable[str],
        citations: Iterable[tuple[str, int]],
    ) -> None:
        with self._writing() as db:
            db.execute("DELETE FROM checkpoint")
            db.execute("INSERT INTO checkpoint VALUES (?, ?)", checkpoint)
            db.execute(f"DELETE FROM citations WHERE paper_id {AMONG}", [json.dumps(list(renamed))])
            db.executemany("REPLACE INTO names VALUES (?, ?)", renamed.items())
            db.execute(f"UPDATE documents SET is_matched = 1 WHERE digest {AMONG}", [json.dumps(list(digests))])
            db.executemany("INSERT OR IGNORE INTO citations VALUES (?, ?)", citations)

    def citations(self, digests: Iterable[str]) -> list[tuple[str, int]]:
        """Each of these documents with each paper that it cites."""
        return self._rows(f"SELECT * FROM citations WHERE digest {AMONG}", json.dumps(list(digests)))

    def citing(self, paper_id: int) -> list[str]:
        return [digest for (digest,) in self._rows("SELECT digest FROM citations WHERE paper_id = ?", paper_id)]
