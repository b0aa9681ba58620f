"""The one log of which papers changed. The search index, the other caches and sync all follow the library by it.

Triggers write it, so it sees writes made with other tools too. Paper 0 stands for the lists.
"""

from typing import NamedTuple

from shortlist.db.engine.transactions import Repository

KEPT = 200_000


class Checkpoint(NamedTuple):
    """A place in the log. The random nonce tells this library's history from that of a copy."""

    id: int
    nonce: int


class Changes(Repository):
    """By default only changes to text count: those to a paper's description, note, keys, files and highlights."""

    def latest(self, *, text_only: bool = True) -> Checkpoint:
        found = self._store.rows(f"SELECT id, nonce FROM changes WHERE {_which(text_only)} ORDER BY id DESC LIMIT 1")
        return Checkpoint(*found[0]) if found else Checkpoint(0, 0)

    def since(self, seen: Checkpoint | None, *, text_only: bool = True) -> tuple[Checkpoint, list[int] | None]:
        """The end of the log, and the papers that have changed since a follower's checkpoint.

        Those are None if the checkpoint is too old or from another history: the follower must look at every paper.
        """
        latest = self.latest(text_only=text_only)
        if seen != latest and not (
            seen and self._store.value("SELECT 1 FROM changes WHERE id = ? AND nonce = ?", *seen)
        ):
            return latest, None
        sql = f"SELECT paper_id FROM changes WHERE id > ? AND id <= ? AND {_which(text_only)}"
        return latest, sorted(set(self._store.column(sql, seen.id if seen else 0, latest.id)))

    def count_since(self, seen: Checkpoint) -> int:
        return int(self._store.value("SELECT count(*) FROM changes WHERE is_text AND id > ?", seen.id))

    def prune(self, indexed: Checkpoint) -> None:
        """Forget old changes that the index has taken in."""
        if (self._store.value("SELECT min(id) FROM changes") or 0) < indexed.id - 2 * KEPT:
            with self._store.transaction():
                self._store.run("DELETE FROM changes WHERE id < ?", indexed.id - KEPT)


def _which(text_only: bool) -> str:
    return "is_text" if text_only else "true"
