"""What each step changed, for undo.

While an action runs, triggers note each row before and after. They are temporary, so other tools' writes are not
journalled and the stored schema stays plain. Whole records that are added, merged or removed are noted as records.
"""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from sqlite3 import Connection
from typing import Any

from shortlist.db.engine.schema import UNDONE_TABLES
from shortlist.db.tables import note_versions

ACTIONS_KEPT = 5_000
RECORDS = "records"  # in place of a table's name: the images map uids to facts
_NOTE = "INSERT INTO action_rows (action_id, table_name, before, after) SELECT action_id, {}, {}, {} FROM recording"


@dataclass(frozen=True, slots=True)
class Step:
    """One action, as undo sees it."""

    label: str
    papers_added: int  # undoing it takes these out of the library


def _as_json(row: str, columns: list[str]) -> str:
    return "json_object(" + ", ".join(f"'{name}', {row}.{name}" for name in columns) + ")"


class Journal:
    """One connection's recorder. Its methods run inside a write transaction."""

    def __init__(self, db: Connection) -> None:
        self._db = db
        db.execute("CREATE TEMP TABLE IF NOT EXISTS recording (action_id INTEGER)")
        for table in UNDONE_TABLES:
            names = [name for (name,) in db.execute("SELECT name FROM pragma_table_info(?)", [table])]
            for event, before, after in (
                ("INSERT", "NULL", _as_json("new", ["id", "uid"] if table == "papers" else names)),
                ("UPDATE", _as_json("old", names), _as_json("new", names)),
                ("DELETE", _as_json("old", names), "NULL"),
            ):
                differs = f"AND {before} != {after}" if event == "UPDATE" else ""
                db.execute(
                    f"""CREATE TEMP TRIGGER IF NOT EXISTS journal_{table}_{event} AFTER {event} ON main.{table}
                    WHEN EXISTS (SELECT 1 FROM recording) {differs}
                    BEGIN {_NOTE.format(repr(table), before, after)}; END"""
                )

    def note_records(self, before: Mapping[str, Any], after: Mapping[str, Any]) -> None:
        """Note a change of some records, where None is no record. Of one that stays, only what differs is kept."""
        if not after or not self._db.execute("SELECT 1 FROM recording").fetchall():
            return
        images = (
            {
                uid: facts and {n: v for n, v in facts.items() if (other[uid] or {}).get(n) != v}
                for uid, facts in side.items()
            }
            for side, other in ((before, after), (after, before))
        )
        self._db.execute(_NOTE.format("?", "?", "?"), [RECORDS, *map(json.dumps, images)])

    @contextmanager
    def recording(self, action: int) -> Iterator[None]:
        (newest,) = self._db.execute("SELECT coalesce(max(id), 0) FROM action_rows").fetchone()
        self._db.execute("INSERT INTO recording VALUES (?)", [action])
        yield  # a failure rolls the row back with everything else
        self._db.execute("DELETE FROM recording")
        note_versions.compact(self._db, newest)

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Leaves rows out of the journal."""
        recording = self._db.execute("DELETE FROM recording RETURNING action_id").fetchall()
        yield
        self._db.executemany("INSERT INTO recording VALUES (?)", recording)

    @contextmanager
    def action(self, label: str, resume: int | None) -> Iterator[int]:
        """Record one undoable step, or more of step `resume`. A step that changes nothing leaves no trace."""
        db = self._db
        found = db.execute("SELECT id FROM actions WHERE id = ? AND NOT undone", [resume]).fetchall()
        found = found or db.execute("INSERT INTO actions (label) VALUES (?) RETURNING id", [label]).fetchall()
        action = found[0][0]
        with self.recording(action):
            yield action
        if db.execute("SELECT 1 FROM action_rows WHERE action_id = ? LIMIT 1", [action]).fetchall():
            self._forget("undone = 1")
            self._forget(f"id <= (SELECT id FROM actions ORDER BY id DESC LIMIT 1 OFFSET {ACTIONS_KEPT})")
        else:
            self._forget(f"id = {action}")

    def _forget(self, which: str) -> None:
        self._db.execute(f"DELETE FROM action_rows WHERE action_id IN (SELECT id FROM actions WHERE {which})")
        self._db.execute(f"DELETE FROM actions WHERE {which}")
