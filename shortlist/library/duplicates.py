"""Pairs that may be one paper."""

from shortlist.importers import duplicates
from shortlist.importers.record import DuplicatePair
from shortlist.library.arguments import PaperRef
from shortlist.library.group import Group


class Duplicates(Group):
    def find(self) -> list[DuplicatePair]:
        """The doubtful pairs, likeliest first."""
        return duplicates.find(self._parts.store)

    def merge(self, keep: PaperRef, drop: PaperRef) -> None:
        """Give `keep` all that `drop` had, both notes included, and remove `drop`."""
        duplicates.merge(self._parts.store, self._id(keep), self._id(drop))

    def keep_apart(self, first: PaperRef, second: PaperRef) -> None:
        """Never offer this pair again."""
        self._parts.imports.mark_distinct(self._id(first), self._id(second))
