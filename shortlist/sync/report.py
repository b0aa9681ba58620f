"""What a sync tells its caller."""

from dataclasses import dataclass, field

from shortlist.model import KeyChange, Skipped
from shortlist.text.display import counted


@dataclass(slots=True)
class SyncReport:
    """What came and went. The first four count papers."""

    added: int = 0
    changed: int = 0
    removed: int = 0
    sent: int = 0
    others_changed: int = 0  # lists, the queue's order, and the saved searches and the like as one
    others_sent: int = 0
    pdfs_received: int = 0
    pdfs_sent: int = 0
    stayed: int = 0  # after a first sync, the papers that were not sent
    pdfs_stayed: int = 0
    keys: list[KeyChange] = field(default_factory=list)  # those that no longer name their paper
    collisions: list[int] = field(default_factory=list)  # the papers whose note now holds two edits that collided
    skipped: list[Skipped] = field(default_factory=list)
    cancelled: bool = False

    @property
    def came(self) -> str:
        """Such as "2 papers added, 1 changed", or "" if nothing came."""
        papers = [(n, what) for what in ("added", "changed", "removed") if (n := getattr(self, what))]
        parts = [f"{f'{n:,}' if place else counted(n)} {what}" for place, (n, what) in enumerate(papers)]
        parts += [counted(self.pdfs_received, "PDF")] if self.pdfs_received else []
        return ", ".join(parts) or ("changes to lists or settings" if self.others_changed else "")

    @property
    def went(self) -> str:
        parts = [counted(n, noun) for n, noun in ((self.sent, "paper"), (self.pdfs_sent, "PDF")) if n]
        return ", ".join(parts) or ("changes to lists or settings" if self.others_sent else "")

    @property
    def summary(self) -> str:
        parts = [f"{verb}: {what}." for verb, what in (("Came", self.came), ("Went", self.went)) if what]
        return " ".join(parts) or "Nothing came or went."
