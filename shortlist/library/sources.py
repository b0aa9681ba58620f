"""Where papers came from: past imports, and what their sources said."""

from shortlist.db.tables.imports import PastImport
from shortlist.importers import rereading
from shortlist.importers.fields import Change
from shortlist.library.arguments import PaperRefs
from shortlist.library.group import Group


class Imports(Group):
    def all(self) -> list[PastImport]:
        """The imports that still have papers, newest first."""
        return self._store.imports.all()

    def remove(self, import_id: int) -> int:
        """Remove the papers that an import added. Returns how many."""
        return self._store.imports.remove(import_id)

    def reread(self, ids: PaperRefs | None = None, *, dry_run: bool = False) -> list[Change]:
        """Read again what the sources of these papers, or of all, said. Corrections stay. Returns what changes."""
        papers = self._store.papers
        return rereading.reread(
            self._store, papers.all_ids() if ids is None else papers.require(self._ids(ids)), dry_run=dry_run
        )
