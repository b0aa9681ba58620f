"""A paper's files, and what the user has marked in them. A file is known by its content, and its path is a hint."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from shortlist.db.engine.transactions import AMONG, Repository, id_list
from shortlist.errors import ShortlistError
from shortlist.model import Highlight
from shortlist.record.marks import IN_FILE, mark_of
from shortlist.system.files import stamp_of

_IS_IN_PLACE = "(stranger = '' OR own_path != '')"
_IS_MAIN = "(position < 0 OR path LIKE '%.pdf')"  # the user may choose a file of another kind
_SUPPLEMENTS = 1000  # their position, which is after that of any article that comes later
_AFTER_THE_LAST = f"max(0, coalesce(max(iif(position < {_SUPPLEMENTS}, position, 0)), 0)) + 1"
MAIN_FILE = f"""(SELECT path FROM attachments WHERE paper_id = papers.id AND {_IS_MAIN} AND {_IS_IN_PLACE}
    ORDER BY position, uid LIMIT 1)"""


class Attachment(NamedTuple):
    """docs/storage.md describes these columns."""

    paper_id: int
    uid: str
    path: str
    name: str
    content: str | None
    signature: str
    own_path: str
    digest: str | None
    marks: str
    stranger: str
    downloaded: str

    @property
    def is_displaced(self) -> bool:
        """Whether another document has been saved at its path."""
        return bool(self.stranger and not self.own_path)

    @property
    def is_here(self) -> bool:
        return bool(stamp_of(self.path)) and not self.is_displaced


class Bookmark(NamedTuple):
    page: int
    words: str  # at the top of the screen
    percent: int


class Attachments(Repository):
    """The methods that write run inside a transaction."""

    def all(self, ids: Iterable[int] | None = None) -> list[Attachment]:
        """The files of some papers, or of all. Each paper's main one comes first."""
        among, parameters = ("NOT NULL", []) if ids is None else (AMONG, [id_list(ids)])
        sql = f"""SELECT {", ".join(Attachment._fields)} FROM attachments WHERE paper_id {among}
            ORDER BY paper_id, NOT {_IS_MAIN}, position, uid"""
        return list(map(Attachment._make, self._store.rows(sql, *parameters)))

    def of(self, paper_id: int) -> list[str]:
        """The paths of the paper's files, less any that another document has taken."""
        return list(dict.fromkeys(file.path for file in self.all([paper_id]) if not file.is_displaced))

    def add(self, paper_id: int, uid: str, path: str, *, is_main: bool = False, is_supplement: bool = False) -> None:
        """Give a paper a file, or a new path for the one of that uid."""
        place = "min(0, coalesce(min(position), 0)) - 1" if is_main else _AFTER_THE_LAST
        place = f"max({_SUPPLEMENTS}, {place})" if is_supplement else place
        self._store.run(
            f"""INSERT INTO attachments (paper_id, uid, path, position)
            SELECT ?1, ?2, ?3, {place} FROM attachments WHERE paper_id = ?1
            ON CONFLICT DO UPDATE SET path = ?3, stranger = '', position = iif(?4, excluded.position, position)""",
            *(paper_id, uid, path, is_main),
        )

    def update(self, file: Attachment, **columns: object) -> None:
        sql = f"UPDATE attachments SET {' = ?, '.join(columns)} = ? WHERE paper_id = ? AND uid = ?"
        self._store.run(sql, *columns.values(), file.paper_id, file.uid)

    def move(self, file: Attachment, path: str, **columns: object) -> None:
        """Another copy stands for the file now. It may lack highlights, which erases none."""
        self.update(file, path=path, marks="", stranger="", own_path="", **columns)

    def remove(self, paper_id: int, paths: Iterable[str]) -> int:
        """Forget some files. Their highlights stay."""
        sql = f"DELETE FROM attachments WHERE paper_id = ? AND path {AMONG}"
        return self._store.run(sql, paper_id, json.dumps(list(paths)))

    def digests(self, paper_id: int) -> list[str]:
        return self._store.column("SELECT digest FROM attachments WHERE paper_id = ? AND digest NOT NULL", paper_id)

    def with_digests(self, digests: Sequence[str]) -> list[int]:
        """The papers that have a file with one of these contents, in their order."""
        sql = "SELECT paper_id FROM json_each(?) CROSS JOIN attachments ON digest = value ORDER BY key"
        return self._store.column(sql, json.dumps(digests))

    def alike(self, path: str, digest: str) -> list[Attachment]:
        """The files that have this content, and then those that have this path."""
        sql = f"""SELECT {", ".join(Attachment._fields)} FROM attachments
            WHERE path = ?1 OR digest = ?2 OR content = ?2 ORDER BY ?2 IN (digest, content) IS NOT true, path != ?1"""
        return list(map(Attachment._make, self._store.rows(sql, path, digest)))

    def missing(self) -> list[tuple[int, str]]:
        """The paper's id and the path, for each file that is not where it was."""
        return list(dict.fromkeys((file.paper_id, file.path) for file in self.all() if not file.is_here))

    def all_digests(self) -> list[tuple[int, str]]:
        """Each paper with each content that it has. Having a file makes a paper the user's."""
        return self._store.rows("SELECT paper_id, digest FROM attachments WHERE digest NOT NULL")

    def _all_highlights(self, paper_id: int) -> dict[str, Highlight]:
        rows = self._store.rows(
            f"""SELECT h.uid, origin, page, text, comment, colour, h.kind, coalesce(a.path, {MAIN_FILE}, '') AS shown,
                label, h.tags, lead_in
            FROM highlights h JOIN papers ON papers.id = h.paper_id
            LEFT JOIN attachments a ON a.paper_id = h.paper_id AND a.uid = file
            WHERE h.paper_id = ? ORDER BY shown, page, origin DESC, h.position, h.uid""",
            paper_id,
        )
        return {
            uid: Highlight(page, text, comment, colour, kind, file, label, tuple(tags.split()), before, origin)
            for uid, origin, page, text, comment, colour, kind, file, label, tags, before in rows
        }

    def highlights(self, paper_id: int) -> dict[str, Highlight]:
        """By uid, in reading order. One that a file has too, as an annotated copy does, comes once."""
        every, found = self._all_highlights(paper_id), {}
        elsewhere = Counter(mark_of(each) for each in every.values() if each.origin != IN_FILE)
        for uid, each in every.items():
            if each.origin == IN_FILE and elsewhere and elsewhere[mark := mark_of(each)]:
                elsewhere[mark] -= 1
            else:
                found[uid] = each
        return found

    def superseded(self, paper_id: int) -> set[str]:
        return set(self._store.column("SELECT mark FROM superseded_marks WHERE paper_id = ?", paper_id))

    def supersede(self, paper_id: int, highlight: Highlight) -> str:
        """Before a highlight is changed or removed, let no file's copy of it take its place. Returns its uid."""
        shown, mark = self.highlights(paper_id), mark_of(highlight)
        if not (uid := next((uid for uid, each in shown.items() if each == highlight), None)):
            raise ShortlistError("That paper has no such highlight. `shortlist highlights` lists them.")
        for twin, each in self._all_highlights(paper_id).items():
            if twin not in shown and mark_of(each) == mark:
                self._store.run("DELETE FROM highlights WHERE paper_id = ? AND uid = ?", paper_id, twin)
        self._store.run("INSERT OR IGNORE INTO superseded_marks VALUES (?, ?)", paper_id, mark)
        return uid

    def remove_highlight(self, paper_id: int, highlight: Highlight) -> None:
        uid = self.supersede(paper_id, highlight)
        self._store.run("DELETE FROM highlights WHERE paper_id = ? AND uid = ?", paper_id, uid)

    def bookmark(self, paper_id: int) -> Bookmark | None:
        rows = self._store.rows("SELECT page, words, percent FROM bookmarks WHERE paper_id = ?", paper_id)
        return Bookmark(*rows[0]) if rows else None

    def percents_read(self) -> dict[int, int]:
        return dict(self._store.rows("SELECT paper_id, percent FROM bookmarks WHERE percent > 0"))
