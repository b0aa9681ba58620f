"""Keeping the papers in order: their imports, their venues' names, and pairs that may be one paper."""

from shortlist.db.records.records import Merge
from shortlist.db.tables import venues
from shortlist.db.tables.imports import PastImport
from shortlist.importers import duplicates
from shortlist.importers.record import DuplicatePair
from shortlist.library.group import Group, public_calls
from shortlist.library.searches import searches_following
from shortlist.model import Paper
from shortlist.system.arguments import PaperRef


@public_calls
class Imports(Group):
    def all(self) -> list[PastImport]:
        """The imports that still have papers, newest first."""
        return self._store.imports.all()

    def remove(self, import_id: int) -> int:
        """Remove the papers that an import added. Returns how many."""
        return self._store.imports.remove(import_id)


@public_calls
class Venues(Group, venues.Venues):
    def rename(self, old: str, new: str) -> None:
        with searches_following(self._store, "venue", old, new):
            super().rename(old, new)


@public_calls
class Duplicates(Group):
    def find(self) -> list[DuplicatePair]:
        """The doubtful pairs, likeliest first."""
        return duplicates.find(self._store)

    def merge(self, keep: PaperRef, drop: PaperRef) -> None:
        """Make two papers one, under the key of `keep`. It has all that either had, both notes included."""
        self._store.records.merge(self._id(keep), self._id(drop))

    def merged(self, paper: PaperRef | None = None) -> list[Merge]:
        """The records that an import or the user has merged into one paper, or into any, newest first."""
        return self._store.records.merges(None if paper is None else self._id(paper))

    def split(self, merge_id: int) -> Paper:
        """Take one of `merged` apart. Returns the paper that is its own again."""
        return self._store.papers.one(self._store.records.split(merge_id))

    def keep_apart(self, first: PaperRef, second: PaperRef) -> None:
        """Never offer this pair again."""
        self._store.imports.mark_distinct(self._id(first), self._id(second))
