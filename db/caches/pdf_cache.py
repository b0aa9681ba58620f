"""What has been worked out from PDFs, in a database beside the library. It can be deleted at any time."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence

from shortlist.db.caches.side_cache import SideCache
from shortlist.db.engine.transactions import AMONG

_TABLES = """
CREATE TABLE IF NOT EXISTS files (path TEXT PRIMARY KEY, stamp TEXT, digest TEXT, problem TEXT);
CREATE TABLE IF NOT EXISTS documents (digest TEXT PRIMARY KEY, is_matched INTEGER DEFAULT 0);
CREATE TABLE IF NOT EXISTS bibliographies (digest TEXT PRIMARY KEY, text TEXT);
CREATE TABLE IF NOT EXISTS pages (digest TEXT, number INTEGER, stems TEXT, text TEXT, PRIMARY KEY (digest, number));
CREATE TABLE IF NOT EXISTS names (paper_id INTEGER PRIMARY KEY, names TEXT);
CREATE TABLE IF NOT EXISTS citations (digest TEXT, paper_id INTEGER, PRIMARY KEY (digest, paper_id)) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS citations_by_paper ON citations (paper_id);
CREATE TABLE IF NOT EXISTS checkpoint (id INTEGER, nonce INTEGER);
"""


class PdfCache(SideCache):
    """Text is stored by the digest of a file's content."""

    SUFFIX, TABLES = "text", _TABLES
    LAYOUT = 2  # raise it when PDFs are read differently: they are then all read again

    def keep(
        self, files: Iterable[tuple[str, str, str, str]], texts: Mapping[str, tuple[Sequence[str], Sequence[str], str]]
    ) -> None:
        """Store files (path, stamp, digest, problem), and each digest's pages, their stems and its references."""
        with self._writing() as db:
            db.executemany("REPLACE INTO files VALUES (?, ?, ?, ?)", files)
            for digest, (pages, stems, references) in texts.items():
                if db.execute("INSERT OR IGNORE INTO documents (digest) VALUES (?)", [digest]).rowcount:
                    db.execute("INSERT INTO bibliographies VALUES (?, ?)", [digest, references])
                    rows = ((digest, number, *each) for number, each in enumerate(zip(stems, pages, strict=True), 1))
                    db.executemany("INSERT INTO pages VALUES (?, ?, ?, ?)", rows)

    def forget(self, digests: Iterable[str]) -> None:
        """Drop the text of files as they were before they changed."""
        with self._writing() as db:
            for digest in digests:
                for table in ("documents", "bibliographies", "pages", "citations", "files"):
                    db.execute(f"DELETE FROM {table} WHERE digest = ?", [digest])

    def files(self, paths: Iterable[str]) -> dict[str, tuple[str, str, str]]:
        """The stamp, digest and problem that each file had when it was last read."""
        rows = self._rows(f"SELECT * FROM files WHERE path {AMONG}", json.dumps(list(paths)))
        return {path: (stamp, digest, problem) for path, stamp, digest, problem in rows}

    def pages(self, digest: str) -> list[tuple[str, str]]:
        """Each page's text and stems."""
        return self._rows("SELECT text, stems FROM pages WHERE digest = ? ORDER BY number", digest)

    def stems(self, digests: Sequence[str]) -> dict[str, str]:
        sql = f"SELECT digest, group_concat(stems, ' ') FROM pages WHERE digest {AMONG} GROUP BY 1"
        return dict(self._rows(sql, json.dumps(digests))) if digests else {}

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
