"""The rows that sync carries, read and written as they are: with no checks, no clock and no step to undo."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from shortlist.db.store import Store
from shortlist.db.tables.attachments import ELSEWHERE, IN_FILE
from shortlist.db.tables.lists import PLAN
from shortlist.db.tables.papers import as_stored
from shortlist.model import IN_QUEUE
from shortlist.text.times import now

Row = tuple[Any, ...]

# The tables of which a paper has any number of rows.
COLUMNS = {
    "tags": ("tag",),
    "key_aliases": ("alias",),
    "fingerprints": ("fingerprint",),
    "status_history": ("changed_at", "status"),
    "originals": ("record", "source"),
    "merges": ("merged_at", "absorbed", "gained"),
    "highlights": ("file", "origin", "page", "kind", "colour", "text", "comment"),
    "passed_over": ("list_id", "passed_at"),
    "list_entries": ("list_id", "remark", "added_at", *PLAN),
    "attachments": ("path", "digest"),
}
_READ_AS = {
    **{name: name for name in ("fingerprint", "page", "list_id")},
    "gained": "iif(json_valid(gained), json_set(gained, '$.originals', json('[]')), '') || ''",  # they are row ids
    "origin": f"iif(origin = '{ELSEWHERE}', '{IN_FILE}', CAST(origin AS TEXT))",
}
_WRITTEN_AS = {"origin": f"replace(?, '{IN_FILE}', '{ELSEWHERE}')"}


def _read(table: str) -> str:
    return ", ".join(_READ_AS.get(column, f"CAST({column} AS TEXT)") for column in COLUMNS[table])


_ALL_ROWS = " UNION ALL ".join(
    [
        *(f"SELECT '{table}', json_array({_read(table)}) FROM {table} WHERE paper_id = ?1" for table in COLUMNS),
        "SELECT 'origins', json_array(name, brought) FROM origins JOIN papers USING (uid) WHERE id = ?1",
        "SELECT 'doubt', json_array(CAST(doubt AS TEXT)) FROM states WHERE paper_id = ?1 AND doubt != ''",
    ]
)


class SyncedRows:
    """The methods that write run inside a transaction."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def of(self, paper_id: int) -> defaultdict[str, list[Row]]:
        """A paper's rows in each table of `COLUMNS`, and its "origins" and "doubt"."""
        found = defaultdict(list)
        for table, row in self._store.rows(_ALL_ROWS, paper_id):
            found[table].append(tuple(json.loads(row)))
        return found

    def add(self, table: str, paper_id: int, rows: Iterable[Row]) -> None:
        slots = ", ".join(_WRITTEN_AS.get(column, "?") for column in COLUMNS[table])
        sql = f"INSERT OR IGNORE INTO {table} (paper_id, {', '.join(COLUMNS[table])}) VALUES (?, {slots})"
        self._store.run_many(sql, ((paper_id, *row) for row in rows))

    def remove(self, table: str, paper_id: int, rows: Iterable[Row]) -> None:
        sql = f"DELETE FROM {table} WHERE paper_id = ? AND ({_read(table)}) IS ({', '.join('?' * len(COLUMNS[table]))})"
        self._store.run_many(sql, ((paper_id, *row) for row in rows))

    def set_entry(self, paper_id: int, row: Row) -> None:
        """Change a paper's entry in a list, or add it at the end."""
        columns = COLUMNS["list_entries"]
        self._store.run(
            f"""INSERT INTO list_entries (paper_id, position, {", ".join(columns)})
            VALUES (?1, 1 << 40, {", ".join("?" * len(columns))})
            ON CONFLICT DO UPDATE SET {", ".join(f"{name} = excluded.{name}" for name in columns[1:])}""",
            *(paper_id, *row),
        )

    def set_state(
        self, paper_id: int, status: str, at: str | None, rating: int | None, own: bool, doubt: str | None
    ) -> None:
        self._store.run(
            """INSERT INTO states (paper_id, status, status_at, rating, own, doubt, position)
            VALUES (?, ?, ?, ?, ?, ?,
                iif(?, 1 + coalesce((SELECT max(position) FROM states WHERE position NOT NULL), 0), NULL))
            ON CONFLICT DO UPDATE SET status = excluded.status, status_at = excluded.status_at,
                rating = excluded.rating, own = excluded.own, doubt = excluded.doubt,
                position = iif(excluded.position, coalesce(position, excluded.position), NULL)""",
            *(paper_id, status, at, rating, own, doubt, status in IN_QUEUE),
        )

    def set_note(self, paper_id: int, text: str) -> None:
        if not text:
            self._store.run("DELETE FROM notes WHERE paper_id = ?", paper_id)
        elif not self._store.run("UPDATE notes SET text = ?, updated_at = ? WHERE paper_id = ?", text, now(), paper_id):
            self._store.run("INSERT INTO notes VALUES (?, ?, ?)", paper_id, text, now())

    def set_origins(self, paper_id: int, rows: Iterable[Row]) -> None:
        self._store.run("DELETE FROM origins WHERE uid = (SELECT uid FROM papers WHERE id = ?)", paper_id)
        sql = "REPLACE INTO origins SELECT ?, uid, ? FROM papers WHERE id = ?"
        self._store.run_many(sql, ((*row, paper_id) for row in rows))

    def are_taken(self, uid: str, key: str) -> tuple[bool, bool]:
        """Whether a paper has this uid, and whether one has this key."""
        sql = "SELECT EXISTS (SELECT 1 FROM papers WHERE uid = ?), EXISTS (SELECT 1 FROM papers WHERE key = ?)"
        return bool((found := self._store.rows(sql, uid, key)[0])[0]), bool(found[1])

    def add_paper(self, paper_id: int | None, uid: str, columns: Mapping[str, object]) -> int:
        """Returns its id. A paper that comes back takes the id that it had."""
        row = [paper_id, uid, *map(as_stored, columns.values())]
        return self._store.insert("papers", ["id", "uid", *columns], [row])[0]

    def received_import(self, source: str) -> int:
        """The import for other machines' papers from `source`. It is none of those made here, which can be undone."""
        found = self._store.value("SELECT id FROM imports WHERE source = ? AND is_received", source)
        return int(
            found or self._store.value("INSERT INTO imports (source, is_received) VALUES (?, 1) RETURNING id", source)
        )

    def remove_paper(self, paper_id: int) -> None:
        self._store.run("DELETE FROM papers WHERE id = ?", paper_id)

    def lists(self) -> dict[int, tuple[str, str]]:
        """Each list's name and description."""
        sql = "SELECT id, CAST(name AS TEXT), CAST(description AS TEXT) FROM lists ORDER BY id"
        return {list_id: (name, description) for list_id, name, description in self._store.rows(sql)}

    def set_list(self, list_id: int | None, name: str, description: str) -> int:
        """Returns its id."""
        sql = """INSERT INTO lists VALUES (?, ?, ?)
            ON CONFLICT (id) DO UPDATE SET name = excluded.name, description = excluded.description RETURNING id"""
        return int(self._store.value(sql, list_id, name, description))

    def remove_list(self, list_id: int) -> None:
        self._store.run("DELETE FROM lists WHERE id = ?", list_id)

    def order(self, list_id: int | None) -> list[int]:
        """The papers of a list, or of the queue."""
        if list_id is None:
            return self._store.column(
                "SELECT paper_id FROM states WHERE status IN ('queued', 'reading') ORDER BY position NULLS LAST, 1"
            )
        return self._store.column("SELECT paper_id FROM list_entries WHERE list_id = ? ORDER BY position, 1", list_id)

    def set_positions(self, list_id: int | None, positions: Mapping[int, int]) -> None:
        table, which = ("states", "?3 IS NULL") if list_id is None else ("list_entries", "list_id = ?3")
        self._store.run_many(
            f"UPDATE {table} SET position = ?2 WHERE paper_id = ?1 AND {which} AND position IS NOT ?2",
            ((paper, position, list_id) for paper, position in positions.items()),
        )

    def set_named(self, table: str, name: str, value: str | None) -> None:
        """Set or delete a saved search or a venue's name."""
        if value is None:
            self._store.run(f"DELETE FROM {table} WHERE name = ?", name)
        else:
            self._store.run(f"REPLACE INTO {table} VALUES (?, ?)", name, value)

    def rename_venue(self, old: str, new: str) -> None:
        """In the papers that do not travel. The others bring their own venue."""
        self._store.run(
            """UPDATE papers SET venue = ?
            WHERE venue = ? AND id NOT IN (SELECT paper_id FROM sync_documents WHERE paper_id)""",
            *(new, old),
        )

    def set_distinct(self, pair: Sequence[int], is_distinct: bool) -> None:
        add, remove = (
            "INSERT OR IGNORE INTO distinct_pairs VALUES (?, ?)",
            "DELETE FROM distinct_pairs WHERE (paper_id, other_id) = (?, ?)",
        )
        self._store.run(add if is_distinct else remove, *sorted(pair))
