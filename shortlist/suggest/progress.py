"""How far a triage has got, and how its share of keeps is falling."""

from dataclasses import dataclass, replace
from typing import Self

KEPT = ("queued", "reading", "read")
RECENT = 25  # decisions
_BLOCKS = 16
_SMALLEST_BLOCK = 5


@dataclass(frozen=True, slots=True)
class TriageProgress:
    left: int = 0
    decisions: tuple[str, ...] = ()  # statuses, oldest first

    def after(self, status: str) -> Self:
        return replace(self, left=max(0, self.left - 1), decisions=(*self.decisions, status))

    @property
    def kept(self) -> int:
        return sum(status in KEPT for status in self.decisions)

    @property
    def recently_kept(self) -> tuple[int, int]:
        """How many were kept, of how many recent decisions."""
        recent = self.decisions[-RECENT:]
        return sum(status in KEPT for status in recent), len(recent)

    @property
    def shares(self) -> list[float]:
        """The share of keeps in each stretch of decisions, oldest first. The last stretch ends now."""
        size = max(_SMALLEST_BLOCK, -(-len(self.decisions) // _BLOCKS))
        starts = range(len(self.decisions) % size, len(self.decisions), size)
        return [sum(status in KEPT for status in self.decisions[at : at + size]) / size for at in starts]

    @property
    def has_dried_up(self) -> bool:
        """Whether papers were kept earlier, but none in the last fifty decisions."""
        return self.kept > 0 and len(self.decisions) > 2 * RECENT and not set(self.decisions[-2 * RECENT :]) & set(KEPT)
