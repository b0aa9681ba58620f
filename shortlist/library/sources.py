"""Where papers came from."""

from shortlist.db.tables.imports import PastImport
from shortlist.library.group import Group, public_calls


@public_calls
class Imports(Group):
    def all(self) -> list[PastImport]:
        """The imports that still have papers, newest first."""
        return self._store.imports.all()

    def remove(self, import_id: int) -> int:
        """Remove the papers that an import added. Returns how many."""
        return self._store.imports.remove(import_id)
