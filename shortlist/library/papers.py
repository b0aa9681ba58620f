"""Many papers at once: their details, states and tags. Each change returns how many papers it changed."""

from dataclasses import dataclass

from shortlist.db.tables import tags
from shortlist.library.group import Group, public_calls
from shortlist.library.searches import searches_following
from shortlist.model import Highlight, Paper
from shortlist.system.arguments import PaperRef, PaperRefs


@dataclass(frozen=True, slots=True)
class PaperLinks:
    """What a paper has beside its own fields."""

    lists: tuple[str, ...] = ()
    former_keys: tuple[str, ...] = ()
    files: tuple[str, ...] = ()
    highlights: tuple[Highlight, ...] = ()
    merges: int = 0
    missing: tuple[str, ...] = ()  # of `files`
    doubt: str = ""  # about the details that were read from its PDF
    has_collision: bool = False  # its note holds two machines' edits of the same lines


@public_calls
class Papers(Group):
    def get(self, ids: PaperRefs) -> list[Paper]:
        """The papers in the order asked for. An id whose paper has been removed is left out."""
        return self._store.papers.get(dict.fromkeys(self._store.papers.given_ids(ids)))

    def former_keys(self, paper: PaperRef) -> list[str]:
        """The other keys that still name the paper."""
        return self._store.aliases.of(self._id(paper))

    def links(self, paper: PaperRef) -> PaperLinks:
        """All that is shown with a paper. It is quick enough to ask at each move of the cursor."""
        store, paper_id = self._store, self._id(paper)
        attached = store.attachments.all([paper_id])
        files, here = tuple(dict.fromkeys(each.path for each in attached)), {e.path for e in attached if e.is_here}
        return PaperLinks(
            lists=tuple(store.lists.holding(paper_id)),
            former_keys=tuple(store.aliases.of(paper_id)),
            files=files,
            missing=tuple(path for path in files if path not in here),
            doubt=self._store.states.doubt(paper_id) if files else "",
            highlights=tuple(store.attachments.highlights(paper_id).values()),
            has_collision=bool(store.sync.collisions(paper_id)),
            merges=len(store.records.merges(paper_id)) if store.papers.is_merged(paper_id) else 0,
        )

    def all_ids(self) -> list[int]:
        return self._store.papers.all_ids()

    def count(self) -> int:
        return self._store.papers.count()

    def any(self) -> bool:
        return self._store.papers.any()


@public_calls
class States(Group):
    def toggle_status(self, ids: PaperRefs, status: str) -> str:
        """Set `status`, or "new" if all of the papers have it already. Returns the one that was set."""
        papers = self._ids(ids)
        status = "new" if self._store.states.all_have(papers, status) else status
        self._store.states.set_status(papers, status)
        return status

    def set_own(self, ids: PaperRefs, own: bool = True) -> int:
        """Say that papers are of the user's own library, which Triage does not offer, or that they are not."""
        return self._store.states.set_own(self._ids(ids), bool(own))

    def queued_ids(self) -> list[int]:
        """The ids of the queued papers and those being read, in the user's order."""
        return self._store.states.queue()

    def queue_length(self) -> int:
        return self._store.states.queue_length()

    def move(self, ids: PaperRefs, by: int) -> None:
        """Move queued papers `by` places later, or earlier if it is negative."""
        self._store.states.move(self._ids(ids), by)


@public_calls
class Tags(Group, tags.Tags):
    def rename(self, old: str, new: str) -> None:
        with searches_following(self._store, "tag", old, tags.checked_tag(new)):
            super().rename(old, new)

    def suggest(self, ids: PaperRefs, limit: int = 5) -> list[str]:
        """The user's own tags that would suit these papers, the likeliest first."""
        return self._parts.suggester.tags(self._ids(ids), limit)
