"""Named reading lists. A name is found in any letter case."""

from shortlist.db.tables.lists import ListEntry, ReadingList
from shortlist.library.arguments import PaperRef, PaperRefs
from shortlist.library.group import Group, public_calls
from shortlist.model import Paper


def _given(**texts: str | None) -> dict[str, str]:
    return {name: text for name, text in texts.items() if text is not None}


@public_calls
class Lists(Group):
    def all(self) -> list[ReadingList]:
        return self._store.lists.all()

    def find(self, name: str) -> ReadingList | None:
        return self._store.lists.find(name)

    def get(self, name: str) -> ReadingList:
        return self._store.lists.get(name)

    def papers(self, name: str) -> list[Paper]:
        """The list's papers, in its order."""
        return self._store.papers.get(self.remarks(name))

    def remarks(self, name: str) -> dict[int, str]:
        """Each paper's id with its remark, in the list's order."""
        return self._store.lists.remarks(name)

    def holding(self, paper: PaperRef) -> list[str]:
        """The names of the lists that a paper is on."""
        paper_id = self._id(paper)
        return [entry.name for entry in self._store.lists.holding([paper_id]).get(paper_id, [])]

    def create(self, name: str, description: str = "") -> None:
        self._store.lists.create(name, description)

    def rename(self, name: str, new: str) -> None:
        self._store.lists.rename(name, new)

    def describe(self, name: str, description: str) -> None:
        self._store.lists.describe(name, description)

    def delete(self, name: str) -> None:
        """Delete the list. Its papers stay in the library."""
        self._store.lists.delete(name)

    def add(
        self,
        name: str,
        ids: PaperRefs,
        remark: str = "",
        *,
        date: str | None = None,
        presenter: str | None = None,
        section: str | None = None,
    ) -> int:
        """Append papers to the list, which is created if need be. Returns how many were not on it.

        A date, presenter or section is set for those that were on it too, and an empty one is cleared.
        """
        plan = _given(date=date, presenter=presenter, section=section)
        return self._store.lists.add(name, self._ids(ids), remark, plan)

    def edit_entries(
        self,
        name: str,
        ids: PaperRefs,
        *,
        remark: str | None = None,
        date: str | None = None,
        presenter: str | None = None,
        section: str | None = None,
    ) -> None:
        """Change what is given, for papers that are on the list, as one step. An empty text clears."""
        ids = self._ids(ids)
        with self._store.action("edit an entry of a list"):
            self._store.lists.plan(name, ids, _given(date=date, presenter=presenter, section=section))
            if remark is not None:
                self.remark(name, ids, remark)

    def entries(self, name: str) -> dict[int, ListEntry]:
        """Each paper's id with its `remark`, `date`, `presenter` and `section`, in the list's order."""
        return self._store.lists.entries(name)

    def remove(self, name: str, ids: PaperRefs) -> int:
        return self._store.lists.remove(name, self._ids(ids))

    def pass_over(self, name: str, ids: PaperRefs) -> int:
        """Say that papers are not for this list. Their statuses stay. Returns how many were not yet passed over."""
        return self._store.lists.pass_over(name, self._ids(ids))

    def passed_over(self, name: str) -> list[Paper]:
        return self._store.papers.get(self._store.lists.passed_over(name))

    def arrivals(self, name: str) -> int:
        """How many papers that suit the list have come into the library since its last visit."""
        seen = self._store.lists.last_visit(name)
        if seen >= self._store.reads.newest():
            return 0
        return self._parts.suggester.good_candidates(name, f"id:{seen + 1}..")

    def note_visit(self, name: str) -> None:
        """Start counting `arrivals` afresh. It is not a step to undo, and does not wait for another writer."""
        with self._store.impatient():
            self._store.lists.note_visit(name)

    def remark(self, name: str, ids: PaperRefs, remark: str) -> None:
        self._store.lists.remark(name, self._ids(ids), remark)

    def move(self, name: str, ids: PaperRefs, by: int) -> None:
        """Move papers `by` places later, or earlier if it is negative."""
        self._store.lists.move(name, self._ids(ids), by)

    def move_to(self, name: str, paper: PaperRef, place: int) -> None:
        """Move a paper to `place`, where 1 is first."""
        self._store.lists.move_to(name, self._id(paper), place)
