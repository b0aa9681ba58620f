"""How far the library had got when the user last looked at a follow or a saved search, or had a digest."""

from shortlist.db.bulk_reads import BulkReads
from shortlist.db.key_values import Settings
from shortlist.db.store import Store


class LastLooks:
    def __init__(self, store: Store) -> None:
        self._store, self._settings = store, Settings(store)

    def newest_seen(self, kind: str, name: str = "") -> int | None:
        """The id of the paper that was the newest then."""
        found: int | None = self._settings.get(f"looked at {kind} {name.casefold()}".strip())
        return found

    def note(self, kind: str, name: str = "", newest: int | None = None) -> None:
        """By itself, it is not a step to undo."""
        newest = BulkReads(self._store).newest() if newest is None else newest
        self._settings.set(f"looked at {kind} {name.casefold()}".strip(), newest)
