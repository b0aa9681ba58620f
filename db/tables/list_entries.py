"""The papers on a reading list, with their order, remarks and plan, and those passed over for it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from hashlib import blake2b

from shortlist import limits
from shortlist.db.engine.transactions import AMONG, id_list
from shortlist.db.tables.lists import NamedLists
from shortlist.db.tables.ordering import moved, placed, steps_to
from shortlist.errors import ShortlistError
from shortlist.model import Paper
from shortlist.system.arguments import PaperRef, PaperRefs
from shortlist.text.display import one_line
from shortlist.text.language.folding import label
from shortlist.text.metadata.dates import now, spoken_date, typed_date

PLAN = ("date", "presenter", "section", "event")
_ENTRIES = f"""SELECT paper_id, name, position, remark, description, {", ".join(PLAN)}
    FROM list_entries JOIN lists ON lists.id = list_id"""


@dataclass(frozen=True, slots=True)
class ListEntry:
    """A paper's place in a named list."""

    name: str
    position: float
    remark: str = ""
    description: str = ""
    date: str = ""  # "2027-03-03" or "2027-03-03 14:00"
    presenter: str = ""
    section: str = ""
    event: str = ""  # its lasting name in calendars

    @property
    def plan(self) -> dict[str, str]:
        """Those of `PLAN` that it has."""
        return {name: value for name in PLAN if (value := getattr(self, name))}

    @property
    def line(self) -> str:
        """All that is said of the entry, in one line."""
        return " · ".join(filter(None, (spoken_date(self.date), self.presenter, self.section, self.remark)))


def checked_plan(plan: Mapping[str, str]) -> dict[str, str]:
    """An entry's date, presenter and the like as they are stored."""
    texts = {name: one_line(value) for name, value in plan.items()}
    for name, text in texts.items():
        if len(text) > limits.NAME_CHARS:
            raise ShortlistError(f"A {name} holds up to {limits.NAME_CHARS} characters. Shorten it.")
    return texts | ({"date": typed_date(texts["date"])} if texts.get("date") else {})


def event_name(list_name: str, key: str) -> str:
    """It is the same on every machine, and if the paper is taken off the list and put back."""
    return blake2b(f"{label(one_line(list_name))} {key}".encode(), digest_size=12).hexdigest()


def _given(**texts: str | None) -> dict[str, str]:
    return {name: text for name, text in texts.items() if text is not None}


class Lists(NamedLists):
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
        with self._store.action(f"{'plan a session of' if plan else 'add to'} the list {one_line(name)}"):
            if not self.find(name):
                self.create(name)
            list_id, ids = self.id_of(name), self._store.papers.require(ids)
            last = self._store.list_records.end(list_id)
            added = self._store.run_many(
                "INSERT OR IGNORE INTO list_entries (list_id, paper_id, position, added_at) VALUES (?, ?, ?, ?)",
                ((list_id, paper, last + n, now()) for n, paper in enumerate(ids)),
            )
            self._store.run(f"DELETE FROM passed_over WHERE list_id = ? AND paper_id {AMONG}", list_id, id_list(ids))
            if remark:
                self.remark(name, ids, remark)
            if plan:
                self._plan(name, ids, plan)
        return added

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
        ids = self._store.papers.ids_of(ids)
        with self._store.action("edit an entry of a list"):
            self._plan(name, ids, _given(date=date, presenter=presenter, section=section))
            if remark is not None:
                self.remark(name, ids, remark)

    def _plan(self, name: str, ids: Iterable[int], plan: Mapping[str, str]) -> None:
        """Set some of `PLAN` for these entries. An empty text clears one."""
        plan, ids = checked_plan(plan), list(ids)
        with self._store.action(f"plan a session of {one_line(name)}"):
            list_id, papers = self._entries(name, ids)
            for column in plan.keys() & PLAN:
                sql = f"UPDATE list_entries SET {column} = ? WHERE list_id = ? AND paper_id {AMONG}"
                self._store.run(sql, plan[column], list_id, papers)
            self._store.run_many(
                "UPDATE list_entries SET event = ? WHERE list_id = ? AND paper_id = ? AND event = '' AND date != ''",
                ((event_name(name, paper.key), list_id, paper.id) for paper in self._store.papers.get(ids)),
            )

    def pass_over(self, name: str, ids: PaperRefs) -> int:
        """Note that papers are not for the list, and take any of them off it. Returns how many were not yet so."""
        with self._store.action(f"pass over for the list {one_line(name)}"):
            list_id, ids = self.id_of(name), self._store.papers.require(ids)
            self._store.run(f"DELETE FROM list_entries WHERE list_id = ? AND paper_id {AMONG}", list_id, id_list(ids))
            return self._store.run_many(
                "INSERT OR IGNORE INTO passed_over (list_id, paper_id, passed_at) VALUES (?, ?, ?)",
                ((list_id, paper, now()) for paper in ids),
            )

    def passed_over(self, name: str) -> list[Paper]:
        return self._store.papers.get(self.passed_ids(name))

    def passed_ids(self, name: str) -> list[int]:
        """The papers that are not for the list, oldest first."""
        sql = "SELECT paper_id FROM passed_over WHERE list_id = ? ORDER BY passed_at, paper_id"
        return self._store.column(sql, self.id_of(name))

    def papers(self, name: str) -> list[Paper]:
        """The list's papers, in its order."""
        return self._store.papers.get(self.remarks(name))

    def decisions(self, name: str) -> list[tuple[int, bool]]:
        """Each paper that was added or passed over, oldest first, and whether it was added."""
        return self._store.rows(
            """SELECT paper_id, added FROM (
                SELECT paper_id, 1 AS added, added_at AS at FROM list_entries WHERE list_id = ?1
                UNION ALL SELECT paper_id, 0, passed_at FROM passed_over WHERE list_id = ?1
            ) ORDER BY at""",
            self.id_of(name),
        )

    def remove(self, name: str, ids: PaperRefs) -> int:
        with self._store.action(f"remove from the list {one_line(name)}"):
            entries = self._entries(name, ids)
            return self._store.run(f"DELETE FROM list_entries WHERE list_id = ? AND paper_id {AMONG}", *entries)

    def remark(self, name: str, ids: PaperRefs, remark: str) -> None:
        with self._store.action("edit a remark"):
            entries = self._entries(name, ids)
            self._store.run(
                f"UPDATE list_entries SET remark = ? WHERE list_id = ? AND paper_id {AMONG}", one_line(remark), *entries
            )

    def move(self, name: str, ids: PaperRefs, by: int) -> None:
        """Move papers `by` places later, or earlier if it is negative."""
        with self._store.action(f"reorder the list {one_line(name)}"):
            (list_id, _), moving = self._entries(name, ids), set(self._store.papers.ids_of(ids))
            order = list(self.remarks(name))
            if (new := moved(order, moving, by)) != order:
                self._store.list_records.set_places(
                    list_id, placed(self._store.list_records.places(list_id), new, moving)
                )

    def move_to(self, name: str, paper: PaperRef, place: int) -> None:
        """Move a paper to `place`, where 1 is first."""
        paper_id = self._store.papers.id_of(paper)
        with self._store.action(f"reorder the list {one_line(name)}"):
            self.move(name, [paper_id], steps_to(list(self.remarks(name)), paper_id, place))

    def _entries(self, name: str, ids: PaperRefs) -> tuple[int, str]:
        wanted = set(self._store.papers.ids_of(ids))
        if missing := wanted - self.remarks(name).keys():
            raise ShortlistError(f"Paper {min(missing)} is not in the list {name!r}. Add it first.")
        return self.id_of(name), id_list(wanted)

    def remarks(self, name: str) -> dict[int, str]:
        """Each paper's remark, in the list's order."""
        return dict(
            self._store.rows(
                """SELECT paper_id, remark FROM list_entries CROSS JOIN papers ON id = paper_id
                WHERE list_id = ? ORDER BY position, uid""",
                self.id_of(name),
            )
        )

    def entries(self, name: str) -> dict[int, ListEntry]:
        """Each paper's entry, in the list's order."""
        sql = f"{_ENTRIES} JOIN papers ON papers.id = paper_id WHERE list_id = ? ORDER BY position, uid"
        return {paper: ListEntry(*entry) for paper, *entry in self._store.rows(sql, self.id_of(name))}

    def holding(self, paper: PaperRef) -> list[str]:
        """The names of the lists that a paper is on."""
        return [each.name for found in self.entries_of(self._store.papers.ids_of([paper])).values() for each in found]

    def entries_of(self, ids: Iterable[int]) -> dict[int, list[ListEntry]]:
        """The lists that each paper is in. A paper in none is left out."""
        entries = defaultdict(list)
        for paper, *entry in self._store.rows(f"{_ENTRIES} WHERE paper_id {AMONG} ORDER BY name", id_list(ids)):
            entries[paper].append(ListEntry(*entry))
        return dict(entries)
