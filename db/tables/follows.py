"""What the user follows, how far each has been fetched, and which papers each has listed."""

import json
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

from shortlist.db.engine.transactions import Repository, id_list


@dataclass(frozen=True, slots=True)
class Follow:
    name: str  # such as "cs.LG", "author:Ada Lovelace", "cites:KEY", "biorxiv:genomics" or a feed's address
    target: str = ""  # OpenAlex's id for the author or the paper
    query: str = ""  # that a paper must match to be taken
    mark: str = ""  # when it was last fetched whole

    @property
    def details(self) -> str:
        """What other libraries need beside the name, as JSON."""
        return json.dumps({name: value for name in ("target", "query") if (value := getattr(self, name))})

    @classmethod
    def stored(cls, name: str, details: str, mark: str = "") -> "Follow":
        with suppress(AttributeError, ValueError, RecursionError):  # another tool may have written anything
            given = json.loads(details)
            return cls(name, str(given.get("target", "")), str(given.get("query", "")), mark)
        return cls(name, mark=mark)


class Follows(Repository):
    """The methods that write run inside a transaction."""

    def all(self) -> list[Follow]:
        return [Follow.stored(*row) for row in self._store.rows("SELECT name, details, value FROM follows ORDER BY 1")]

    def set(self, follow: Follow) -> None:
        """One that is followed already keeps its mark."""
        self._store.run(
            """INSERT INTO follows (name, details, value) VALUES (?, ?, ?)
            ON CONFLICT DO UPDATE SET name = excluded.name, details = excluded.details""",
            *(follow.name, follow.details, follow.mark),
        )

    def delete(self, name: str) -> None:
        self._store.run("DELETE FROM follows WHERE name = ?", name)
        self._store.run("DELETE FROM followed WHERE name = ?", name)

    def advance(self, name: str, mark: str) -> None:
        self._store.run("UPDATE follows SET value = ? WHERE name = ?", mark, name)

    def add_papers(self, name: str, ids: Iterable[int]) -> None:
        self._store.run("INSERT OR IGNORE INTO followed SELECT ?, value FROM json_each(?)", name, id_list(ids))
