"""Deciding on new papers one at a time, best first, and the figures of how far that has got."""

from shortlist import limits
from shortlist.errors import ShortlistError
from shortlist.library.group import Group, public_calls
from shortlist.library.searches import Searches
from shortlist.suggest.stats import Stats, gather
from shortlist.suggest.suggester import Upcoming
from shortlist.suggest.taste import of_list, overall, separate_interests
from shortlist.suggest.topics import Topic, topics

_MOST_INTERESTS = 20


@public_calls
class Triage(Group):
    def upcoming(self, query: str, limit: int, *, first: int | None = None, for_list: str | None = None) -> Upcoming:
        """The best undecided papers of `query`. The paper `first` leads if it is still one of them."""
        return self._parts.suggester.upcoming(query, limit, for_list, first, self._parts.citations.often_cited())

    def step_back(self, for_list: str | None = None) -> tuple[str | None, list[int]]:
        """Undo the last step. Returns what it was, and the papers that it left undecided again."""
        before = self._decided(for_list)
        label = self._store.records.step(back=True)
        return label, list(before - self._decided(for_list))

    def _decided(self, for_list: str | None) -> set[int]:
        if for_list is None:
            return {paper for paper, status, *_ in self._store.states.judged() if status != "new"}
        lists = self._store.lists
        return {paper for paper, _ in lists.decisions(for_list)} if lists.find(for_list) else set()

    def interests(self) -> str:
        return str(self._store.settings.get("interests", ""))

    def set_interests(self, text: str) -> None:
        """Replace the interests, which commas separate. Empty text removes them."""
        interests = separate_interests(text)
        if len(text) > limits.QUERY_CHARS or len(interests) > _MOST_INTERESTS:
            raise ShortlistError(
                f"Interests hold up to {_MOST_INTERESTS} phrases and {limits.QUERY_CHARS:,} characters. Name fewer."
            )
        with self._store.action("change the interests"):
            if ", ".join(interests) != self.interests():
                self._store.settings.set("interests", ", ".join(interests))

    def is_cold(self, for_list: str | None = None) -> bool:
        """Whether nothing is known to be wanted: no kept paper, and no interests or description."""
        return not (overall(self._store) if for_list is None else of_list(self._store, for_list))


@public_calls
class Statistics(Group):
    def summary(self, query: str = "") -> Stats:
        return gather(self._store, Searches(self._parts).find, query)

    def topics(self, query: str = "", limit: int = 8) -> list[Topic]:
        """The main topics, the largest first."""
        return self._parts.index.read(lambda snapshot: topics(self._store, snapshot, query, limit))
