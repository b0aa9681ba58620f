"""A paper's files, and what the user has marked in them. `papers.pdf` is the file that opens first."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import astuple

from shortlist.db.engine.repository import Repository
from shortlist.db.engine.transactions import AMONG, id_list
from shortlist.model import Highlight
from shortlist.text.folding import letters

IN_ZOTERO = "zotero"  # a highlight's origin
IN_FILE = "file"
ELSEWHERE = "elsewhere"  # in another machine's copy of the file, so an older copy here does not take it away


def main_file(paths: Iterable[str]) -> str | None:
    """The first PDF among some files."""
    return next((path for path in paths if path.lower().endswith(".pdf")), None)


class Attachments(Repository):
    """The methods that write run inside a transaction."""

    def of(self, paper_id: int) -> list[str]:
        """The paths of the paper's files, the main one first."""
        main = self._store.column("SELECT pdf FROM papers WHERE id = ? AND pdf != ''", paper_id)
        rest = self._store.column("SELECT path FROM attachments WHERE paper_id = ? ORDER BY rowid", paper_id)
        return list(dict.fromkeys([*main, *rest]))

    def add(self, paper_id: int, paths: Iterable[str]) -> int:
        """Returns how many the paper did not have."""
        present = self.of(paper_id)
        new = [path for path in dict.fromkeys(paths) if path not in present]
        sql = "INSERT OR IGNORE INTO attachments (paper_id, path) VALUES (?, ?)"
        self._store.run_many(sql, ((paper_id, path) for path in [*present[:1], *new]))
        if main := main_file(new):
            self._store.run("UPDATE papers SET pdf = ? WHERE id = ? AND coalesce(pdf, '') = ''", main, paper_id)
        return len(new)

    def all(self, ids: Iterable[int] | None = None) -> list[tuple[int, str, str | None]]:
        """The id, path and digest of each file of some papers, or of all. A file that was never read has no digest."""
        among, parameters = ("NOT NULL", []) if ids is None else (AMONG, [id_list(ids)] * 2)
        return self._store.rows(
            f"""SELECT paper_id, CAST(path AS TEXT), digest FROM attachments WHERE paper_id {among}
            UNION ALL SELECT id, CAST(pdf AS TEXT), NULL FROM papers WHERE id {among} AND pdf != ''
                AND NOT EXISTS (SELECT 1 FROM attachments WHERE paper_id = id AND path = pdf)""",
            *parameters,
        )

    def digests(self, paper_id: int) -> list[str]:
        return self._store.column("SELECT digest FROM attachments WHERE paper_id = ? AND digest NOT NULL", paper_id)

    def with_digests(self, digests: Sequence[str]) -> list[tuple[int, str]]:
        """The id and path of each file that has one of these contents."""
        return self._store.rows(f"SELECT paper_id, path FROM attachments WHERE digest {AMONG}", json.dumps(digests))

    def owner(self, path: str, digest: str) -> int | None:
        """The paper that has this file, under this name or another."""
        found: int | None = self._store.value(
            "SELECT paper_id FROM attachments WHERE digest = ? OR path = ? ORDER BY path != ?2", digest, path
        )
        return found

    def undismissed_digests(self) -> list[tuple[int, str]]:
        return self._store.rows(
            """SELECT paper_id, digest FROM attachments LEFT JOIN states USING (paper_id)
            WHERE digest NOT NULL AND status IS NOT 'dismissed'"""
        )

    def record_reading(self, paper_id: int, path: str, digest: str, highlights: Sequence[Highlight]) -> None:
        """Note what one of a paper's files now holds."""
        if path in self.of(paper_id):
            sql = "INSERT INTO attachments VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET digest = excluded.digest"
            self._store.run(sql, paper_id, path, digest)
            before = [each for each in self.highlights(paper_id, IN_FILE) if each.file == path]
            if before != list(highlights):
                self.change_highlights(paper_id, IN_FILE, add=highlights, remove=before)
                self.change_highlights(paper_id, ELSEWHERE, remove=highlights)

    def move(self, paper_id: int, old: str, new: str) -> None:
        """A file has another path now."""
        for sql in (
            "UPDATE OR IGNORE attachments SET path = ?3 WHERE paper_id = ?1 AND path = ?2",
            "DELETE FROM attachments WHERE paper_id = ?1 AND path = ?2 AND path != ?3",
            "UPDATE papers SET pdf = ?3 WHERE id = ?1 AND pdf = ?2",
            "UPDATE highlights SET file = ?3 WHERE paper_id = ?1 AND file = ?2",
        ):
            self._store.run(sql, paper_id, old, new)

    def remove(self, paper_id: int, paths: Iterable[str]) -> None:
        """Forget some files. Their highlights stay."""
        gone, present = set(paths), self.of(paper_id)
        self._store.run_many("DELETE FROM attachments WHERE paper_id = ? AND path = ?", ((paper_id, p) for p in gone))
        if present and present[0] in gone:
            main = main_file(path for path in present if path not in gone)
            self._store.run("UPDATE papers SET pdf = ? WHERE id = ?", main, paper_id)

    def highlights(self, paper_id: int, origin: str | None = None) -> list[Highlight]:
        """In reading order. One that is both in a file and in Zotero comes once."""
        rows = self._store.rows(
            """SELECT page, text, comment, colour, kind, file FROM highlights
            WHERE paper_id = ? AND origin = coalesce(?, origin) ORDER BY file, page, id""",
            *(paper_id, origin),
        )
        found = [Highlight(*row) for row in rows]
        return found if origin else list({(h.file, h.page, letters(h.text), h.comment): h for h in found}.values())

    def move_highlights(self, files: Iterable[str], source: int, target: int) -> None:
        sql = "UPDATE highlights SET paper_id = ? WHERE paper_id = ? AND file = ?"
        self._store.run_many(sql, ((target, source, file) for file in files))

    def change_highlights(
        self, paper_id: int, origin: str, *, add: Sequence[Highlight] = (), remove: Sequence[Highlight] = ()
    ) -> None:
        self._store.run_many(
            """DELETE FROM highlights
            WHERE (paper_id, origin, page, text, comment, colour, kind, file) = (?, ?, ?, ?, ?, ?, ?, ?)""",
            [(paper_id, origin, *astuple(each)) for each in remove],
        )
        present = set(self.highlights(paper_id, origin)) if add else set()
        self._store.run_many(
            """INSERT INTO highlights (paper_id, origin, page, text, comment, colour, kind, file)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?)""",
            [(paper_id, origin, *astuple(each)) for each in add if each not in present],
        )
