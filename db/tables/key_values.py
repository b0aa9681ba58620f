"""The small tables that map a name to a value: saved searches, follows, venue names and settings."""

import json
from typing import Any

from shortlist import limits
from shortlist.db.engine.transactions import Engine, Repository
from shortlist.errors import ShortlistError
from shortlist.text.display import one_line, printable
from shortlist.text.language.folding import label


def checked_name(text: str, noun: str, longest: int = limits.NAME_CHARS) -> str:
    name = one_line(text)
    if not label(name) or len(name) > longest:
        raise ShortlistError(f"A {noun} needs a name of 1 to {longest:,} characters.")
    return name


class KeyValueTable:
    """One table of names and values. Each change is a step to undo, and `noun` names an entry in messages."""

    def __init__(self, store: Engine, table: str, noun: str) -> None:
        self._store, self._table, self._noun = store, table, noun

    def all(self) -> dict[str, str]:
        return dict(self._store.rows(f"SELECT name, value FROM {self._table} ORDER BY name"))

    def _spelt(self, name: str) -> str:
        """As the table has it. SQLite ignores the case of ASCII letters only."""
        return next((known for known in self.all() if known.casefold() == name.casefold()), name)

    def set(self, name: str, value: str) -> None:
        name = self._spelt(checked_name(name, self._noun))
        with self._store.action(f"set the {self._noun} {name}"):
            self._store.run(
                f"INSERT INTO {self._table} (name, value) VALUES (?, ?) "
                "ON CONFLICT DO UPDATE SET value = excluded.value WHERE value != excluded.value",
                *(name, printable(value)),
            )

    def delete(self, name: str) -> None:
        name = self._spelt(one_line(name))
        with self._store.action(f"delete the {self._noun} {name}"):
            if not self._store.run(f"DELETE FROM {self._table} WHERE name = ?", name):
                known = ", ".join(self.all()) or "none"
                raise ShortlistError(f"There is no {self._noun} {name!r}. The library has: {known}.")


class Settings(Repository):
    """What the program remembers between runs, as JSON. A change is undone only if it is made inside an action."""

    def get(self, name: str, default: Any = None) -> Any:
        stored = self._store.value("SELECT value FROM settings WHERE name = ?", name)
        return default if stored is None else json.loads(stored)

    def set(self, name: str, value: object) -> None:
        with self._store.transaction():
            self._store.run(
                "INSERT INTO settings VALUES (?, ?) ON CONFLICT DO UPDATE SET value = excluded.value",
                name,
                json.dumps(value),
            )


class LastLooks(Repository):
    def newest_seen(self, kind: str, name: str = "") -> int | None:
        """The id of the paper that was the newest then."""
        found: int | None = self._store.settings.get(f"looked at {kind} {name.casefold()}".strip())
        return found

    def note(self, kind: str, name: str = "", newest: int | None = None) -> None:
        """By itself, it is not a step to undo."""
        newest = self._store.reads.newest() if newest is None else newest
        self._store.settings.set(f"looked at {kind} {name.casefold()}".strip(), newest)
