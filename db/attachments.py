"""A paper's files, and what the user has marked in them. `papers.pdf` is the file that opens first."""

from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass

from shortlist.db.store import Store
from shortlist.text.folding import letters

IN_ZOTERO = "zotero"  # a highlight's origin
IN_FILE = "file"


@dataclass(frozen=True, slots=True)
class Highlight:
    page: int  # from 1
    text: str  # the marked words; empty for a comment that stands alone
    comment: str = ""
    colour: str = ""  # such as "#ffd400"
    kind: str = "highlight"  # or "underline", "strikeout" or "comment"
    file: str = ""


def main_file(paths: Iterable[str]) -> str | None:
    """The first PDF among some files."""
    return next((path for path in paths if path.lower().endswith(".pdf")), None)


class Attachments:
    """The methods that write run inside a transaction."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def of(self, paper_id: int) -> list[str]:
        """The paths of the paper's files, the main one first."""
        main = self._store.column("SELECT pdf FROM papers WHERE id = ? AND pdf != ''", paper_id)
        rest = self._store.column("SELECT path FROM attachments WHERE paper_id = ? ORDER BY rowid", paper_id)
        return list(dict.fromkeys([*main, *rest]))

    def add(self, paper_id: int, paths: Iterable[str]) -> int:
        """Returns how many the paper did not have."""
        present = self.of(paper_id)
        new = [path for path in dict.fromkeys(paths) if path not in present]
        self._store.run_many("INSERT INTO attachments (paper_id, path) VALUES (?, ?)", ((paper_id, p) for p in new))
        if main := main_file(new):
            self._store.run("UPDATE papers SET pdf = ? WHERE id = ? AND coalesce(pdf, '') = ''", main, paper_id)
        return len(new)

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
