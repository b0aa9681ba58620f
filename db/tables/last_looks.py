"""How far the library had got when the user last looked at a follow or a saved search, or had a digest."""

from shortlist.db.engine.repository import Repository


class LastLooks(Repository):
    def newest_seen(self, kind: str, name: str = "") -> int | None:
        """The id of the paper that was the newest then."""
        found: int | None = self._store.settings.get(f"looked at {kind} {name.casefold()}".strip())
        return found

    def note(self, kind: str, name: str = "", newest: int | None = None) -> None:
        """By itself, it is not a step to undo."""
        newest = self._store.reads.newest() if newest is None else newest
        self._store.settings.set(f"looked at {kind} {name.casefold()}".strip(), newest)
