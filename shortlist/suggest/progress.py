"""What a triage shows beside a paper: why it was suggested, and how far the triage has got."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

from shortlist.model import KEPT_STATUSES, Paper
from shortlist.search.highlight import Marks


@dataclass(frozen=True, slots=True)
class Reason:
    words: tuple[str, ...] = ()  # the strongest first, as the paper spells them
    marks: Marks = field(default_factory=Marks)
    resembles: Paper | None = None  # the closest kept paper, if any is close
    cited_by: tuple[Paper, ...] = ()  # the user's papers that cite it, if several do


OUTLOOK = 50  # decisions
RECENT = 25  # decisions
_BLOCKS = 16
_SMALLEST_BLOCK = 5


@dataclass(frozen=True)
class TriageProgress:
    left: int = 0
    decisions: tuple[str, ...] = ()  # statuses, oldest first

    def after(self, status: str) -> Self:
        return replace(self, left=max(0, self.left - 1), decisions=(*self.decisions, status))

    @cached_property
    def _is_kept(self) -> list[bool]:
        return [status in KEPT_STATUSES for status in self.decisions]

    @property
    def kept(self) -> int:
        return sum(self._is_kept)

    @property
    def recently_kept(self) -> tuple[int, int]:
        """How many were kept, of how many recent decisions."""
        recent = self._is_kept[-RECENT:]
        return sum(recent), len(recent)

    @property
    def shares(self) -> list[float]:
        """The share of keeps in each stretch of decisions, oldest first. The last stretch ends now."""
        size = max(_SMALLEST_BLOCK, -(-len(self.decisions) // _BLOCKS))
        starts = range(len(self.decisions) % size, len(self.decisions), size)
        return [sum(self._is_kept[at : at + size]) / size for at in starts]

    @property
    def outlook(self) -> tuple[int, int] | None:
        """About how many will be kept, of how many next papers. None while it is too early to say.

        It is the recent rate. No estimate of all that remain was nearer than a factor of two: see docs/performance.md.
        """
        if len(self.decisions) < OUTLOOK or not self.kept or not self.left:
            return None
        coming = min(OUTLOOK, self.left)
        return round(sum(self._is_kept[-OUTLOOK:]) * coming / OUTLOOK), coming
