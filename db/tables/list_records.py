"""Lists by their ids and as facts, which is how imports, undo and sync see them."""

from collections.abc import Mapping
from itertools import count

from shortlist.db.engine.transactions import Repository
from shortlist.db.tables.ordering import end_after
from shortlist.text.language.folding import label

_FACTS = ("description", "query", "sources", "collection")  # beside its title


class ListRecords(Repository):
    """The methods that write run inside a transaction."""

    def names(self) -> dict[int, str]:
        """Each list's name by its id."""
        return dict(self._store.rows("SELECT id, CAST(name AS TEXT) FROM lists ORDER BY id"))

    def free_name(self, name: str, list_id: int | None = None) -> str:
        """`name`, with a number after it if another list has it."""
        taken = {label(other) for number, other in self.names().items() if number != list_id}
        return next(each for n in count(1) if label(each := f"{name} ({n})" if n > 1 else name) not in taken)

    def all(self) -> dict[int, dict[str, str]]:
        """Each list's own facts by its id."""
        columns = ", ".join(f"CAST({column} AS TEXT)" for column in ("name", *_FACTS))
        rows = self._store.rows(f"SELECT id, {columns} FROM lists")
        return {list_id: {n: v for n, v in zip(("title", *_FACTS), row, strict=True) if v} for list_id, *row in rows}

    def put(self, list_id: int | None, facts: Mapping[str, str]) -> int:
        """Add or change a list, inside a transaction. Returns its id. Its name gets a number if it is taken."""
        row = list_id, self.free_name(facts["title"], list_id), *(facts.get(name, "") for name in _FACTS)
        sql = f"""INSERT INTO lists (id, name, {", ".join(_FACTS)}) VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (id)
            DO UPDATE SET (name, {", ".join(_FACTS)}) = (?2, ?3, ?4, ?5, ?6) RETURNING id"""
        return int(self._store.value(sql, *row))

    def end(self, list_id: int) -> float:
        """The place for a paper that joins the list."""
        return end_after(self._store.value("SELECT max(position) FROM list_entries WHERE list_id = ?", list_id))

    def places(self, list_id: int) -> dict[int, float | None]:
        """The list's papers in their order, each with its place."""
        sql = "SELECT id, position FROM list_entries JOIN papers ON id = paper_id WHERE list_id = ? ORDER BY 2, uid"
        return dict(self._store.rows(sql, list_id))

    def set_places(self, list_id: int, places: Mapping[int, float]) -> None:
        sql = "UPDATE list_entries SET position = ?2 WHERE paper_id = ?1 AND list_id = ?3"
        self._store.run_many(sql, ((*each, list_id) for each in places.items()))

    def renamed(self) -> list[int]:
        return self._store.column("SELECT id FROM lists WHERE is_renamed")

    def delete(self, list_id: int) -> None:
        self._store.run("DELETE FROM lists WHERE id = ?", list_id)
