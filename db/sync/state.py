"""What a library keeps for sync. It is in the library's file, so a copy or a backup has it as of the same moment."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from shortlist.db.engine.transactions import AMONG, Repository, id_list


@dataclass(slots=True)
class StoredDocument:
    name: str  # "paper/UID", "list/NAME" or "library"
    paper_id: int | None = None  # of the paper that it is, or is a member of
    list_id: int | None = None  # it stays when the list has gone, since undo may bring that back
    file: str | None = None  # one in the folder that holds all of `state`; None until it has been sent
    has_collision: bool = False
    deviations: dict[str, Any] = field(default_factory=dict)  # where the rows differed from it when last compared
    state: bytes = b""


class KnownFile(NamedTuple):
    """A file of the folder as it was when it was read."""

    stamp: str
    problem: str = ""
    digest: str = ""


class SyncState(Repository):
    """The methods that write run inside a transaction."""

    def _where(self, condition: str, *parameters: object) -> list[StoredDocument]:
        rows = self._store.rows(f"SELECT * FROM sync_documents WHERE {condition}", *parameters)
        return [StoredDocument(*row[:5], json.loads(row[5]), row[6]) for row in rows]  # type: ignore[call-arg]

    def named(self, names: Iterable[str]) -> dict[str, StoredDocument]:
        return {each.name: each for each in self._where(f"name {AMONG}", json.dumps(list(names)))}

    def names_of(self, ids: Iterable[int] | None = None) -> dict[str, int]:
        """The documents of some papers, or of all, each with its paper."""
        among, parameters = ("NOT NULL", []) if ids is None else (AMONG, [id_list(ids)])
        return dict(self._store.rows(f"SELECT name, paper_id FROM sync_documents WHERE paper_id {among}", *parameters))

    def having_travelled(self, ids: Iterable[int]) -> list[int]:
        sql = f"SELECT id FROM papers CROSS JOIN sync_documents ON name = 'paper/' || uid WHERE id {AMONG}"
        return self._store.column(sql, id_list(ids))

    def list_names(self) -> dict[int, str]:
        """Each list's document. With `NOT NULL`, SQLite would read every paper's too."""
        return dict(self._store.rows("SELECT list_id, name FROM sync_documents WHERE list_id > 0"))

    def waiting(self) -> list[str]:
        """The papers' documents that may say more than their rows, as of a list that had not arrived."""
        return self._store.column(
            """SELECT name FROM sync_documents WHERE name GLOB 'paper/*' AND deviations != '{}'
            UNION SELECT 'paper/' || uid FROM members WHERE instr(record, '"entry/') OR instr(record, '"passed/')"""
        )

    def rejoined(self) -> list[str]:
        """The documents of members that stood alone for a while, when their rows had no place for "seen/" facts."""
        return self._store.column(
            """SELECT name FROM members CROSS JOIN sync_documents ON name = 'paper/' || uid
            WHERE instr(deviations, '"seen/')"""
        )

    def without_a_paper(self) -> list[str]:
        return self._store.column("SELECT name FROM sync_documents WHERE name GLOB 'paper/*' AND paper_id IS NULL")

    def save(self, documents: Iterable[StoredDocument]) -> None:
        rows = (
            (d.name, d.paper_id, d.list_id, d.file, d.has_collision, json.dumps(d.deviations), d.state)
            for d in documents
        )
        self._store.run_many("REPLACE INTO sync_documents VALUES (?, ?, ?, ?, ?, ?, ?)", rows)

    def forget_deviation(self, ids: Iterable[int], name: str) -> None:
        """Let what the rows say of one fact count as a change made here."""
        sql = f"UPDATE sync_documents SET deviations = json_remove(deviations, ?) WHERE paper_id {AMONG}"
        self._store.run(sql, f'$."{name}"', id_list(ids))

    def collisions(self, paper_id: int | None = None) -> list[int]:
        """The papers, of all or of one, whose note holds two edits that collided."""
        sql = "SELECT DISTINCT paper_id FROM sync_documents CROSS JOIN notes USING (paper_id) WHERE has_collision"
        return self._store.column(f"{sql} AND paper_id = coalesce(?, paper_id)", paper_id)

    def picked_out(self, ids: Iterable[int]) -> dict[str, list[int]]:
        """The uid and whole fingerprints of those that were removed by themselves, and not with their whole import."""
        rows = self._store.rows(
            f"""SELECT uid, fingerprints FROM former_papers former WHERE paper_id {AMONG} AND fingerprints != '[]'
                AND EXISTS (SELECT 1 FROM papers WHERE import_id = former.import_id)""",
            id_list(ids),
        )
        return {uid: json.loads(fingerprints) for uid, fingerprints in rows}

    def unsynced(self) -> list[int]:
        return self._store.column("SELECT id FROM papers EXCEPT SELECT paper_id FROM sync_documents")

    def unsent(self, limit: int) -> list[StoredDocument]:
        """Lists come first, so that they are known when their papers arrive."""
        sql = "SELECT rowid FROM sync_documents WHERE file IS NULL ORDER BY name GLOB 'paper/*', paper_id LIMIT ?"
        return self._where(f"rowid IN ({sql}) ORDER BY paper_id", limit)

    def mark_sent(self, documents: Iterable[StoredDocument], file: str) -> None:
        """Note that `file` holds these documents, less any that has changed since it was read."""
        sql = "UPDATE sync_documents SET file = ? WHERE name = ? AND state = ?"
        self._store.run_many(sql, ((file, each.name, each.state) for each in documents))

    def mark_unsent(self, files: Iterable[str]) -> None:
        self._store.run(f"UPDATE sync_documents SET file = NULL WHERE file {AMONG}", json.dumps(list(files)))

    def documents_per_file(self) -> dict[str, int]:
        return dict(self._store.rows("SELECT file, count(*) FROM sync_documents WHERE file NOT NULL GROUP BY 1"))

    def files(self) -> dict[str, KnownFile]:
        return {name: KnownFile(*rest) for name, *rest in self._store.rows("SELECT * FROM sync_files")}

    def note_file(self, name: str, file: KnownFile) -> None:
        self._store.run("REPLACE INTO sync_files VALUES (?, ?, ?, ?)", name, *file)

    def forget_files(self, names: Iterable[str]) -> None:
        self._store.run(f"DELETE FROM sync_files WHERE name {AMONG}", json.dumps(list(names)))
