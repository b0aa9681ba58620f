"""Named reading lists. A name is found in any letter case."""

from shortlist.db.tables import list_entries
from shortlist.library.group import Group, public_calls
from shortlist.library.searches import searches_following


@public_calls
class Lists(Group, list_entries.Lists):
    def rename(self, name: str, new: str) -> None:
        with searches_following(self._store, "list", name, new):
            super().rename(name, new)

    def arrivals(self, name: str) -> list[int]:
        """The ids of the papers that suit the list, and have come into the library since its last visit."""
        seen = self.last_visit(name)
        if seen >= self._store.reads.newest():
            return []
        return self._parts.suggester.good_candidates(name, f"id:{seen + 1}..")
