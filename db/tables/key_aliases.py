"""Keys that a paper once had, or had in another library. A manuscript may still cite them."""

from collections.abc import Iterable

from shortlist.db.engine.repository import Repository


class KeyAliases(Repository):
    """The methods that write run inside an action."""

    def of(self, paper_id: int) -> list[str]:
        return self._store.column("SELECT alias FROM key_aliases WHERE paper_id = ? ORDER BY alias", paper_id)

    def that_are_keys(self) -> list[tuple[int, str]]:
        """Each alias that some paper has as its key now, with the paper that it named."""
        return self._store.rows("SELECT paper_id, alias FROM key_aliases CROSS JOIN papers ON key = alias")

    def add(self, paper_id: int, alias: str) -> bool:
        """Returns whether `alias` now names this paper. One that names another is left to it."""
        self._store.run(
            "INSERT OR IGNORE INTO key_aliases SELECT ?, ? WHERE NOT EXISTS (SELECT 1 FROM papers WHERE key = ?)",
            *(alias, paper_id, alias),
        )
        return bool(self._store.value("SELECT 1 FROM key_aliases WHERE alias = ? AND paper_id = ?", alias, paper_id))

    def remove(self, aliases: Iterable[str]) -> None:
        self._store.run_many("DELETE FROM key_aliases WHERE alias = ?", ((alias,) for alias in aliases))
