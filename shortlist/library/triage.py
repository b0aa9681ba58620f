"""Deciding on new papers one at a time, best first."""

from dataclasses import dataclass, replace

from shortlist import limits
from shortlist.errors import ShortlistError
from shortlist.library.group import Group
from shortlist.library.searches import Searches
from shortlist.model import Paper
from shortlist.search.query import narrowed
from shortlist.search.user_data import KEPT
from shortlist.suggest.progress import TriageProgress
from shortlist.suggest.reasons import Reason
from shortlist.suggest.suggester import separate_interests
from shortlist.suggest.taste import verdicts

_MOST_INTERESTS = 20
_CITED_EVERY = 3  # decisions, a paper that the user's papers cite is offered whatever its rank


@dataclass(frozen=True, slots=True)
class Upcoming:
    """The next papers of a triage, and how far it has got."""

    papers: list[tuple[Paper, Reason]]
    progress: TriageProgress
    corrections: dict[str, str]
    is_cold: bool


class Triage(Group):
    def upcoming(self, query: str, limit: int, *, first: int | None = None) -> Upcoming:
        """The best new papers of `query`. The paper `first` leads if it is still new and matches."""
        finder, suggester = Searches(self._parts), self._parts.suggester
        undecided = narrowed(query, {"status": ["new"], "-has": ["own"]})
        left = finder.find(undecided, 1)
        leading = finder.find(undecided, within=[first]).ids if first else []
        decided = set(finder.find(f"-status:new {query}").ids)
        decisions = tuple(status for paper, status in self._decisions().items() if paper in decided)
        citing = self._parts.citations.often_cited()
        is_their_turn = citing and len(decisions) % _CITED_EVERY == 0
        cited = suggester.rank(narrowed(query, {"cited-by": [KEPT]}), 1) if is_their_turn else []
        get = self._parts.papers.get
        papers = get(dict.fromkeys([*leading, *cited, *suggester.rank(query, limit)]))
        explained = [
            (paper, replace(reason, cited_by=tuple(get(citing.get(paper.id, ())))))
            for paper, reason in zip(papers, suggester.explain(papers), strict=True)
        ]
        return Upcoming(explained, TriageProgress(left.total, decisions), left.corrections, self.is_cold())

    def step_back(self) -> tuple[str | None, list[int]]:
        """Undo the last step. Returns what it was, and the papers that it made new again."""
        before = self._decisions()
        label = self._parts.store.step(back=True)
        return label, list(before.keys() - self._decisions().keys())

    def _decisions(self) -> dict[int, str]:
        return {paper: status for paper, status, *_ in self._parts.states.judged() if status != "new"}

    def interests(self) -> str:
        return str(self._parts.settings.get("interests", ""))

    def set_interests(self, text: str) -> None:
        """Replace the interests, which commas separate. Empty text removes them."""
        interests = separate_interests(text)
        if len(text) > limits.QUERY_CHARS or len(interests) > _MOST_INTERESTS:
            raise ShortlistError(
                f"Interests hold up to {_MOST_INTERESTS} phrases and {limits.QUERY_CHARS:,} characters. Name fewer."
            )
        with self._parts.store.action("change the interests"):
            if ", ".join(interests) != self.interests():
                self._parts.settings.set("interests", ", ".join(interests))

    def is_cold(self) -> bool:
        """Whether there is nothing to learn from: no decisions and no interests."""
        return not self.interests() and not any(verdicts(self._parts.store).values())
