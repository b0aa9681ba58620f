"""The lists, queue places and saved searches that records bring, stored in their own order when the import ends."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace

from shortlist import limits
from shortlist.db.store import Store
from shortlist.db.tables.follows import Follow
from shortlist.db.tables.key_values import KeyValueTable, checked_name
from shortlist.db.tables.lists import ListEntry
from shortlist.text.control_characters import one_line


def _united(own: str, theirs: str, divider: str) -> str:
    """`own`, then the parts of `theirs` that it lacks, so that merging back and forth settles."""
    return divider.join(dict.fromkeys(filter(None, [*own.split(divider), *theirs.split(divider)])))


class ListFiller:
    """Its methods run inside the import's action."""

    def __init__(self, store: Store) -> None:
        self._store, self._lists = store, store.lists
        self.queued: dict[int, int] = {}  # paper -> its place in the queue that it came from
        self._listed: defaultdict[str, dict[int, ListEntry]] = defaultdict(dict)
        self._left: defaultdict[str, set[int]] = defaultdict(set)

    def note(self, paper_id: int, entries: Iterable[ListEntry]) -> bool:
        """Returns whether the paper gains a list or a remark, or a date, presenter or section where it had none."""
        present = {e.name.casefold(): e for e in self._lists.holding([paper_id]).get(paper_id, [])}
        changed = False
        for entry in entries:
            own = self._listed[entry.name].get(paper_id) or present.get(entry.name.casefold())
            remark = _united(own.remark if own else "", entry.remark, " / ")
            united = replace(entry, remark=remark).planned(own.plan if own else {})
            if not own or (united.remark, united.plan) != (own.remark, own.plan):
                self._listed[entry.name][paper_id], changed = united, True
        return changed

    def note_leaving(self, paper_id: int, names: Iterable[str]) -> None:
        for name in names:
            self._left[name].add(paper_id)

    def merge_tables(self, tables: Mapping[str, Mapping[str, str]]) -> None:
        """Take in what an export of a whole library holds beside its papers."""
        for name, description in tables.get("lists", {}).items():
            self._describe(name, description)
        followed = {each.name.casefold() for each in self._store.follows.all()}
        for name, mark in tables.get("follows", {}).items():
            if name.casefold() not in followed:
                details = tables.get("follow_details", {}).get(name, "{}")
                name = checked_name(name, "follow", limits.FIELD_CHARS)
                self._store.follows.set(Follow.stored(name, details, one_line(mark)))
        for table in ("saved_searches", "venue_names"):
            named = KeyValueTable(self._store, table, "name")
            present = {name.casefold() for name in named.all()}
            for name, value in tables.get(table, {}).items():
                if name.casefold() not in present:
                    named.set(name, value)

    def _describe(self, name: str, description: str) -> None:
        if not (found := self._lists.find(name)):
            self._lists.create(name, description)
        elif description and (united := _united(found.description, description, "\n\n")) != found.description:
            self._lists.describe(name, united)

    def finish(self) -> int:
        """Returns how many lists gained something."""
        if self.queued:
            states = self._store.states
            queue = states.queue()
            states.arrange(queue, sorted(queue, key=lambda paper: self.queued.get(paper, 0)))
        for name, ids in self._left.items():
            if found := self._lists.find(name):
                members = self._lists.remarks(name).keys()
                self._lists.remove(name, ids & members)
                if members <= ids and not found.description:  # it was renamed or deleted where it came from
                    self._lists.delete(name)
        gaining = {name: entries for name, entries in self._listed.items() if entries}
        for name, entries in gaining.items():
            self._describe(name, next(iter(entries.values())).description)
            present = [paper.id for paper in self._store.papers.get(sorted(entries, key=lambda p: entries[p].position))]
            self._lists.add(name, present)
            self._lists.set_remarks(name, {paper: entries[paper].remark for paper in present if entries[paper].remark})
            for paper in present:
                if entries[paper].plan:
                    self._lists.plan(name, [paper], entries[paper].plan)
        return len(gaining)
