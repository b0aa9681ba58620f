"""The log of which papers changed, by which the search index follows the library."""

from typing import NamedTuple

from shortlist.db.engine.repository import Repository

KEPT = 200_000


class Checkpoint(NamedTuple):
    """A place in the log. The random nonce tells this library's history from that of a copy."""

    id: int
    nonce: int


class Changes(Repository):
    def latest(self) -> Checkpoint:
        found = self._store.rows("SELECT id, nonce FROM changes ORDER BY id DESC LIMIT 1")
        return Checkpoint(*found[0]) if found else Checkpoint(0, 0)

    def latest_edit(self) -> Checkpoint:
        """The end of the other log: that of the user's own data, which the index does not hold."""
        found = self._store.rows("SELECT id, nonce FROM edits ORDER BY id DESC LIMIT 1")
        return Checkpoint(*found[0]) if found else Checkpoint(0, 0)

    def knows(self, checkpoint: Checkpoint) -> bool:
        found = self._store.value("SELECT 1 FROM changes WHERE id = ? AND nonce = ?", *checkpoint)
        return bool(found) or checkpoint == self.latest()  # another tool may have emptied the log

    def papers_between(self, start: Checkpoint, end: Checkpoint) -> list[int]:
        changed = self._store.column("SELECT paper_id FROM changes WHERE id > ? AND id <= ?", start.id, end.id)
        return sorted(set(changed))

    def prune(self, indexed: Checkpoint) -> None:
        """Forget old changes that the index has taken in."""
        if (self._store.value("SELECT min(id) FROM changes") or 0) < indexed.id - 2 * KEPT:
            with self._store.transaction():
                self._store.run("DELETE FROM changes WHERE id < ?", indexed.id - KEPT)
