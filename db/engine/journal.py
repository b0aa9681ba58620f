"""Undo and redo, for any action on any table.

While an action runs, triggers note each row before and after. Undoing puts the rows back, and is
noted in the same way, which is all that redo needs. The triggers are temporary, so other tools'
writes are not journalled and the stored schema stays plain.
"""

import json
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from sqlite3 import Connection, IntegrityError
from typing import Any

from shortlist.db.engine.schema import UNDONE_TABLES
from shortlist.db.sync import received_edits
from shortlist.db.tables import note_versions

ACTIONS_KEPT = 5_000
_UNIQUE_NAMES = {"papers": "key", "lists": "name"}


@dataclass(frozen=True, slots=True)
class Step:
    """One action, as undo sees it."""

    label: str
    papers_added: int  # undoing it takes these out of the library


class Journal:
    """One connection's recorder. Its methods run inside a write transaction."""

    def __init__(self, db: Connection) -> None:
        self._db = db
        self._keys: dict[str, list[str]] = {}
        db.execute("CREATE TEMP TABLE IF NOT EXISTS recording (action_id INTEGER)")
        for table in UNDONE_TABLES:
            columns = db.execute("SELECT name, pk FROM pragma_table_info(?)", [table]).fetchall()
            keys = self._keys[table] = [name for name, is_key in columns if is_key]
            names = [name for name, _ in columns]
            for event, before, after in (
                ("INSERT", "NULL", _as_json("new", keys)),
                ("UPDATE", _as_json("old", names), _as_json("new", names)),
                ("DELETE", _as_json("old", names), "NULL"),
            ):
                differs = f"AND {before} != {after}" if event == "UPDATE" else ""
                db.execute(
                    f"""CREATE TEMP TRIGGER IF NOT EXISTS journal_{table}_{event} AFTER {event} ON main.{table}
                    WHEN EXISTS (SELECT 1 FROM recording) {differs} BEGIN
                        INSERT INTO action_rows (action_id, table_name, before, after)
                        VALUES ((SELECT action_id FROM recording), '{table}', {before}, {after});
                    END"""
                )

    @contextmanager
    def _recording(self, action: int) -> Iterator[None]:
        (newest,) = self._db.execute("SELECT coalesce(max(id), 0) FROM action_rows").fetchone()
        self._db.execute("INSERT INTO recording VALUES (?)", [action])
        yield  # a failure rolls the row back with everything else
        self._db.execute("DELETE FROM recording")
        note_versions.compact(self._db, newest)

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Leaves rows out of the journal: those that undo removes anyway, with the paper that they belong to."""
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
        with self._recording(action):
            yield action
        if db.execute("SELECT 1 FROM action_rows WHERE action_id = ? LIMIT 1", [action]).fetchall():
            self._forget("undone = 1")
            self._forget(f"id <= (SELECT id FROM actions ORDER BY id DESC LIMIT 1 OFFSET {ACTIONS_KEPT})")
        else:
            self._forget(f"id = {action}")

    def _forget(self, which: str) -> None:
        self._db.execute(f"DELETE FROM action_rows WHERE action_id IN (SELECT id FROM actions WHERE {which})")
        self._db.execute(f"DELETE FROM actions WHERE {which}")

    def step(self, *, back: bool) -> str | None:
        """Undo the last action, or redo the first undone one. Returns its label."""
        db = self._db
        which = "undone = 0 ORDER BY id DESC" if back else "undone = 1 ORDER BY id"
        found = db.execute(f"SELECT id, label FROM actions WHERE {which} LIMIT 1").fetchall()
        if not found:
            return None
        action, label = found[0]
        (last,) = db.execute("SELECT max(id) FROM action_rows WHERE action_id = ?", [action]).fetchone()
        db.execute("PRAGMA defer_foreign_keys = ON")
        with self._recording(action):
            upto = last
            owners: defaultdict[str, set[object]] = defaultdict(set)
            staying, notes = received_edits.shared_papers(db, action) if back else set(), {}
            while rows := db.execute(
                "SELECT id, table_name, before, after FROM action_rows "
                "WHERE action_id = ? AND id <= ? ORDER BY id DESC LIMIT 1000",
                [action, upto],
            ).fetchall():
                for number, table, *texts in rows:
                    before, after = (json.loads(text or "{}") for text in texts)
                    paper = (before or after).get("id" if table == "papers" else "paper_id")
                    if staying and table != "origins" and (paper is None or paper in staying):
                        continue  # such as their import and their lists
                    self._revert(table, before, after)
                    if "paper_id" in before:
                        owners[table].add(paper)
                    if table == "notes":
                        notes[paper] = number
                upto = rows[-1][0] - 1
            if staying:
                received_edits.keep_removals_here(db, staying)
            for paper, number in notes.items():
                received_edits.replay(db, paper, number)
            for table, papers in owners.items():  # another tool may have deleted a paper since
                db.execute(
                    f"DELETE FROM {table} WHERE paper_id IN "
                    "(SELECT value FROM json_each(?) WHERE value NOT IN (SELECT id FROM papers))",
                    [json.dumps(list(papers))],
                )
        db.execute("DELETE FROM action_rows WHERE action_id = ? AND id <= ?", [action, last])
        db.execute("UPDATE actions SET undone = ? WHERE id = ?", [int(back), action])
        return str(label)

    def _revert(self, table: str, before: dict[str, Any], after: dict[str, Any]) -> None:
        """Put one row back as it was `before`, touching only the columns that the step changed.

        The row may have changed since: an import runs beside other actions, and other tools leave no step.
        """
        execute = self._db.execute
        if table == "notes" and isinstance(version := before.get("text"), int):
            if not (kept := note_versions.texts(self._db, before["paper_id"], version).get(version)):
                raise IntegrityError("another tool has deleted that version of the note")
            before["text"] = kept[0]
        if (unique := _UNIQUE_NAMES.get(table)) and before and before[unique] != after.get(unique):
            taken = f"SELECT 1 FROM {table} WHERE {unique} = ? AND id != ?"
            while execute(taken, [before[unique], before["id"]]).fetchall():
                before[unique] = f"{before[unique]}-{before['id']}"
        if not after:
            slots, assignments = ", ".join("?" * len(before)), ", ".join(f"{n} = excluded.{n}" for n in before)
            execute(
                f"INSERT INTO {table} ({', '.join(before)}) VALUES ({slots}) ON CONFLICT DO UPDATE SET {assignments}",
                [*before.values()],
            )
            return
        where = " AND ".join(f"{key} = ?" for key in self._keys[table])
        key_values = [after[key] for key in self._keys[table]]
        if not before:
            execute(f"DELETE FROM {table} WHERE {where}", key_values)
        elif changed := {name: value for name, value in before.items() if after[name] != value}:
            assignments = ", ".join(f"{name} = ?" for name in changed)
            execute(f"UPDATE {table} SET {assignments} WHERE {where}", [*changed.values(), *key_values])


def _as_json(row: str, columns: list[str]) -> str:
    return "json_object(" + ", ".join(f"'{name}', {row}.{name}" for name in columns) + ")"
