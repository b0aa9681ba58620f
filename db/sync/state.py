"""What a library keeps for sync. It is in the library's file, so a copy or a backup has it as of the same moment."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from shortlist.db.engine.repository import Repository
from shortlist.db.engine.transactions import AMONG, id_list

_OWNERS = {"notes", "tags", "list_entries", "passed_over", "attachments", "highlights", "key_aliases", "distinct_pairs"}
_TOUCHED = " UNION ".join(
    [
        *(f"SELECT paper_id FROM {table} WHERE paper_id {{among}}" for table in sorted(_OWNERS)),
        "SELECT other_id FROM distinct_pairs WHERE other_id {among}",
        "SELECT paper_id FROM states WHERE paper_id {among} AND (status != 'new' OR rating OR own)",
        "SELECT id FROM papers WHERE id {among} AND (corrected != '[]' OR pdf != '' OR import_id IS NULL)",
    ]
)
_COLUMNS = "name, paper_id, list_id, uid, file, is_shared, has_collision, deviations, sequence, state"


@dataclass(slots=True)
class StoredDocument:
    name: str
    paper_id: int | None = None  # this and `list_id` stay when the row has gone, since undo may bring it back
    list_id: int | None = None
    uid: str | None = None
    file: str | None = None  # one in the folder that holds all of `state`; None until it has been sent
    is_shared: bool = False  # another machine has written to it
    has_collision: bool = False
    deviations: dict[str, Any] = field(default_factory=dict)  # where the rows differed from it when last compared
    sequence: list[int] = field(default_factory=list)  # the order of the queue or list at that time
    state: bytes = b""
    id: int | None = None


class Pending(NamedTuple):
    """A paper that may have changed. The rest is known only of one that was removed."""

    paper_id: int
    uid: str | None
    fingerprints: list[int]
    was_picked_out: bool  # rather than gone with its whole import


class SyncState(Repository):
    """The methods that write run inside a transaction."""

    def _where(self, condition: str, *parameters: object) -> list[StoredDocument]:
        rows = self._store.rows(f"SELECT {_COLUMNS}, id FROM sync_documents WHERE {condition}", *parameters)
        return [StoredDocument(*row[:7], json.loads(row[7]), json.loads(row[8]), *row[9:]) for row in rows]  # type: ignore[call-arg]

    def named(self, name: str) -> StoredDocument | None:
        return next(iter(self._where("id = (SELECT document_id FROM sync_names WHERE name = ?)", name)), None)

    def of_paper(self, paper_id: int) -> StoredDocument | None:
        return next(iter(self._where("paper_id = ?", paper_id)), None)

    def of_lists(self) -> list[StoredDocument]:
        return self._where("list_id > 0")

    def list_names(self) -> dict[int, str]:
        """The name of each existing list's document."""
        return dict(
            self._store.rows("SELECT list_id, d.name FROM lists CROSS JOIN sync_documents d ON list_id = lists.id")
        )

    def deviating(self) -> list[str]:
        return self._store.column("SELECT name FROM sync_documents WHERE paper_id AND deviations != '{}'")

    def save(self, document: StoredDocument, names: Iterable[str] = ()) -> None:
        """Store a document, which each of `names` then leads to."""
        d = document
        values = (d.name, d.paper_id, d.list_id, d.uid, d.file, d.is_shared, d.has_collision)
        cursor = self._store.db.execute(
            f"REPLACE INTO sync_documents (id, {_COLUMNS}) VALUES ({', '.join('?' * 11)})",
            (d.id, *values, json.dumps(d.deviations), json.dumps(d.sequence), d.state),
        )
        document.id = cursor.lastrowid
        self._store.run_many("REPLACE INTO sync_names VALUES (?, ?)", ((name, d.id) for name in {d.name, *names}))

    def delete(self, document: StoredDocument) -> None:
        self._store.run("DELETE FROM sync_documents WHERE id = ?", document.id)

    def paper_names(self, ids: Iterable[int]) -> list[tuple[str, int]]:
        """Each name of these papers' documents, in order, with its paper."""
        return self._store.rows(
            f"""SELECT n.name, paper_id FROM sync_documents d CROSS JOIN sync_names n ON document_id = d.id
            WHERE paper_id {AMONG} ORDER BY 1""",
            id_list(ids),
        )

    def paper_named(self, name: str) -> int | None:
        found: int | None = self._store.value(
            """SELECT papers.id FROM sync_names n JOIN sync_documents d ON document_id = d.id
            JOIN papers ON papers.id = paper_id WHERE n.name = ?""",
            name,
        )
        return found

    def collisions(self, paper_id: int | None = None) -> list[int]:
        """The papers, of all or of one, whose note holds two edits that collided."""
        sql = "SELECT paper_id FROM sync_documents CROSS JOIN notes USING (paper_id) WHERE has_collision"
        return self._store.column(f"{sql} AND paper_id = coalesce(?, paper_id)", paper_id)

    def touched(self, ids: Iterable[int] | None = None) -> list[int]:
        """Those of some papers, or of all, that the user has done anything to or imported as their own."""
        if ids is None:
            return self._store.column(_TOUCHED.format(among="NOT NULL"))
        return self._store.column(_TOUCHED.format(among=AMONG.replace("?", "?1")), id_list(ids))

    def unsynced(self) -> list[int]:
        return self._store.column("SELECT id FROM papers EXCEPT SELECT paper_id FROM sync_documents")

    def pending(self, limit: int = -1) -> list[Pending]:
        rows = self._store.rows(
            """SELECT paper_id, uid, coalesce(fingerprints, '[]'),
                EXISTS (SELECT 1 FROM papers WHERE import_id = sync_pending.import_id)
            FROM sync_pending ORDER BY 1 LIMIT ?""",
            limit,
        )
        return [Pending(paper, uid, json.loads(marks), bool(is_alone)) for paper, uid, marks, is_alone in rows]

    def count_pending(self) -> int:
        return int(self._store.value("SELECT count(*) FROM sync_pending"))

    def add_pending(self, ids: Iterable[int]) -> None:
        self._store.run("INSERT OR IGNORE INTO sync_pending (paper_id) SELECT value FROM json_each(?)", id_list(ids))

    def clear_pending(self, ids: Iterable[int]) -> None:
        self._store.run(f"DELETE FROM sync_pending WHERE paper_id {AMONG}", id_list(ids))

    def unsent(self, limit: int) -> list[StoredDocument]:
        """Lists and the queue come first, so that a paper's places are known when it arrives."""
        ids = self._store.column(
            "SELECT id FROM sync_documents WHERE file IS NULL ORDER BY name LIKE 'paper/%', id LIMIT ?", limit
        )
        return self._where(f"id {AMONG}", id_list(ids))

    def mark_sent(self, documents: Iterable[StoredDocument], file: str) -> None:
        """Note that `file` holds these documents, less any that has changed since it was read."""
        sql = "UPDATE sync_documents SET file = ? WHERE id = ? AND state = ?"
        self._store.run_many(sql, ((file, each.id, each.state) for each in documents))

    def mark_unsent(self, files: Iterable[str]) -> None:
        self._store.run(f"UPDATE sync_documents SET file = NULL WHERE file {AMONG}", json.dumps(list(files)))

    def documents_per_file(self) -> dict[str, int]:
        return dict(self._store.rows("SELECT file, count(*) FROM sync_documents WHERE file NOT NULL GROUP BY 1"))

    def files(self) -> dict[str, tuple[str, str]]:
        """The folder's files that have been read, each with its stamp then, and what was wrong with it."""
        return {name: (stamp, problem) for name, stamp, problem in self._store.rows("SELECT * FROM sync_files")}

    def note_file(self, name: str, stamp: str, problem: str = "") -> None:
        self._store.run("REPLACE INTO sync_files VALUES (?, ?, ?)", name, stamp, problem)

    def forget_files(self, names: Iterable[str]) -> None:
        self._store.run(f"DELETE FROM sync_files WHERE name {AMONG}", json.dumps(list(names)))

    def paths(self, paper_id: int) -> dict[str, str]:
        """Each of a paper's files by the name under which it travels, with its path here."""
        return dict(self._store.rows("SELECT name, path FROM sync_paths WHERE paper_id = ? ORDER BY 1", paper_id))

    def all_paths(self) -> list[tuple[int, str, str, str | None]]:
        """The paper, name, path and latest digest of each attached file that has travelled."""
        return self._store.rows(
            "SELECT paper_id, name, path, sync_paths.digest FROM sync_paths JOIN attachments USING (paper_id, path)"
        )

    def set_path(self, paper_id: int, name: str, path: str, digest: str | None) -> None:
        self._store.run("REPLACE INTO sync_paths VALUES (?, ?, ?, ?)", paper_id, name, path, digest)

    def move_path(self, paper_id: int, old: str, new: str) -> None:
        self._store.run("UPDATE sync_paths SET path = ? WHERE paper_id = ? AND path = ?", new, paper_id, old)

    def forget_paths(self, paper_id: int, names: Iterable[str]) -> None:
        self._store.run_many("DELETE FROM sync_paths WHERE paper_id = ? AND name = ?", ((paper_id, n) for n in names))
