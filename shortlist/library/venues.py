"""The venues' names."""

from shortlist.library.group import Group, public_calls


@public_calls
class Venues(Group):
    def counts(self) -> dict[str, int]:
        """Each venue with its number of papers, the largest first."""
        return self._store.venues.counts()

    def rename(self, old: str, new: str) -> None:
        """Rename a venue, in later imports too. A name that exists merges the two."""
        self._store.venues.rename(old, new)
