"""Where papers came from: past imports, and venues."""

from shortlist.db import venues
from shortlist.db.imports import PastImport
from shortlist.library.group import Group


class Imports(Group):
    def all(self) -> list[PastImport]:
        """The imports that still have papers, newest first."""
        return self._parts.imports.all()

    def remove(self, import_id: int) -> int:
        """Remove the papers that an import added. Returns how many."""
        return self._parts.imports.remove(import_id)


class Venues(Group):
    def counts(self) -> dict[str, int]:
        """Each venue with its number of papers, the largest first."""
        return venues.Venues(self._parts.store).counts()

    def rename(self, old: str, new: str) -> None:
        """Rename a venue, in later imports too. A name that exists merges the two."""
        venues.Venues(self._parts.store).rename(old, new)
