"""Notes whose paper has left the library. A trigger keeps them, whatever removed the paper."""

import json
from dataclasses import dataclass
from typing import Any

from shortlist.db.engine.repository import Repository
from shortlist.db.migrations.format_2 import record_of


@dataclass(frozen=True, slots=True)
class OrphanedNote:
    id: int
    title: str  # of its paper
    text: str
    since: str
    paper_is_back: bool  # as after a second import


@dataclass(frozen=True, slots=True)
class FormerPaper:
    uid: str | None
    id: int | None
    record: dict[str, Any]


class OrphanedNotes(Repository):
    def all(self) -> list[OrphanedNote]:
        """The newest first, less those that their paper has again."""
        rows = self._store.rows(
            """SELECT orphan.id, json_extract(record, '$.title'), orphan.text, since, papers.id NOT NULL
            FROM orphaned_notes AS orphan
            LEFT JOIN papers ON key = json_extract(record, '$.key') AND title = json_extract(record, '$.title')
            LEFT JOIN notes ON paper_id = papers.id
            WHERE NOT instr(coalesce(notes.text, ''), orphan.text) AND papers.id IS NOT coalesce(former_id, 0)
            ORDER BY orphan.id DESC"""
        )
        return [OrphanedNote(number, title, text, since, bool(is_back)) for number, title, text, since, is_back in rows]

    def record(self, paper_id: int) -> dict[str, Any]:
        """What is kept of a paper beside its orphaned note."""
        return dict(json.loads(self._store.value(f"SELECT {record_of('papers')} FROM papers WHERE id = ?", paper_id)))

    def add(self, uid: str | None, record: dict[str, Any], text: str) -> None:
        """Keep a text that has no paper to go to. It is not a step to undo."""
        with self._store.transaction():
            if not self._store.value("SELECT 1 FROM orphaned_notes WHERE uid IS ? AND text = ?", uid, text):
                self._store.run(
                    "INSERT INTO orphaned_notes (uid, record, text) VALUES (?, ?, ?)", uid, json.dumps(record), text
                )

    def paper_of(self, number: int) -> FormerPaper:
        ((uid, former_id, record),) = self._store.rows(
            "SELECT uid, former_id, record FROM orphaned_notes WHERE id = ?", number
        )
        return FormerPaper(uid, former_id, json.loads(record))

    def delete(self, number: int) -> None:
        self._store.run("DELETE FROM orphaned_notes WHERE id = ?", number)

    def forget(self, paper_id: int) -> None:
        """Drop the note of a paper that has just been removed, because another paper has taken it over."""
        self._store.run("DELETE FROM orphaned_notes WHERE former_id = ?", paper_id)
