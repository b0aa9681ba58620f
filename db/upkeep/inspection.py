"""What `doctor` asks of a library file, which it must be able to do without opening it as a library."""

from contextlib import closing
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from sqlite3 import connect

from shortlist.db import migrations
from shortlist.db.engine import connection, schema
from shortlist.db.store import Store
from shortlist.errors import ShortlistError

_PARTS = "SELECT name, sql FROM sqlite_schema WHERE type != 'table' AND sql NOT NULL"


@dataclass(frozen=True, slots=True)
class Contents:
    format: int  # 0 for an empty file
    papers: int = 0
    notes: int = 0
    first_change: datetime | None = None  # of those that can still be undone
    last_change: datetime | None = None


def contents(path: Path) -> Contents:
    """What the file holds, after every page of it has been checked. One that is not sound is refused."""
    with connection.looking_at(path) as db:
        if not (version := connection.format_version(db, path)):
            return Contents(0)
        if not connection.has_its_tables(db, version) or not connection.is_sound(db, thorough=True):
            raise connection.Damaged(path)
        changes = db.execute("SELECT min(done_at), max(done_at) FROM actions").fetchone()
        papers, notes = db.execute("SELECT (SELECT count(*) FROM papers), (SELECT count(*) FROM notes)").fetchone()
        return Contents(version, papers, notes, *(at and datetime.fromisoformat(at) for at in changes))


def sound_contents(path: Path) -> Contents | None:
    """What the file holds, or None if it cannot serve as a backup."""
    try:
        found = contents(path)
    except ShortlistError:
        return None
    return found if found.format else None


def missing_parts(store: Store) -> dict[str, str]:
    """The triggers, indexes and views that another tool has dropped, each with the statement that makes it."""
    with closing(connect(":memory:", isolation_level=None)) as fresh:
        migrations.apply(fresh)
        expected = dict(fresh.execute(_PARTS).fetchall())
    present = dict(store.rows(_PARTS))
    return {name: sql for name, sql in expected.items() if name not in present}


def orphans(store: Store) -> int:
    """Rows that belong to nothing, as after an insert by a tool that left foreign keys off."""
    return len(store.rows("PRAGMA foreign_key_check"))


def mend(store: Store) -> None:
    """Put back the missing parts, and drop orphans. An orphaned note is kept as an earlier version."""
    with store.transaction():
        for statement in missing_parts(store).values():
            store.run(statement)
        for table, key in {(row[0], row[3]) for row in store.rows("PRAGMA foreign_key_check")}:
            link = store.rows('SELECT "table", "from" FROM pragma_foreign_key_list(?) WHERE id = ?', table, key)
            parent, column = link[0]
            orphaned = f"WHERE {column} NOT IN (SELECT id FROM {parent})"
            if table == "papers":
                store.run(f"UPDATE papers SET {column} = NULL {orphaned}")
            elif table in schema.TABLES:
                store.run(f"DELETE FROM {table} {orphaned}")


def searchable(store: Store) -> dict[str, set[int]]:
    """The papers that the index should hold, and those of them that should have a note."""
    noted = "SELECT id FROM papers JOIN notes ON paper_id = id WHERE text != ''"
    return {"": set(store.column("SELECT id FROM papers")), "has:note": set(store.column(noted))}
