"""Figures and main topics, of the whole library or of a search's full matches."""

from shortlist.library.group import Group, public_calls
from shortlist.library.searches import Searches
from shortlist.suggest.stats import Stats, gather
from shortlist.suggest.topics import Topic, topics


@public_calls
class Statistics(Group):
    def summary(self, query: str = "") -> Stats:
        return gather(self._store, Searches(self._parts).find, query)

    def topics(self, query: str = "", limit: int = 8) -> list[Topic]:
        """The main topics, the largest first."""
        return self._parts.index.read(lambda snapshot: topics(self._store, snapshot, query, limit))
