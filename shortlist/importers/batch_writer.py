"""Storing a batch of cleaned papers: each is added, merged into a known paper, or found to be known."""

from collections import Counter, defaultdict
from dataclasses import replace

from shortlist.db.imports import Imports
from shortlist.db.key_values import KeyValueTable
from shortlist.db.lists import ListEntry, Lists
from shortlist.db.papers import Papers
from shortlist.db.states import States
from shortlist.db.store import Store
from shortlist.importers import fingerprints, matching
from shortlist.importers.entry import Entry
from shortlist.importers.merging import Merger
from shortlist.importers.new_papers import Adder
from shortlist.importers.record import Record
from shortlist.model import IN_QUEUE, Paper

_CANDIDATES = 12  # per fingerprint: a thousand papers titled "Editorial" must not meet each other


def _united(own: str, theirs: str, divider: str) -> str:
    """`own`, then the parts of `theirs` that it lacks, so that merging back and forth settles."""
    return divider.join(filter(None, [own, *(part for part in theirs.split(divider) if part not in own)]))


def _remember(entry: Entry, known: defaultdict[int, list[int]]) -> None:
    for fingerprint in entry.fingerprints:
        if entry.paper_id not in known[fingerprint][-_CANDIDATES:]:
            known[fingerprint].append(entry.paper_id)


class Writer:
    """One import's writes. `write` and `finish` run inside its action."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._papers, self._imports, self._lists = Papers(store), Imports(store), Lists(store)
        self._adder, self._merger = Adder(store), Merger(store)
        self._exported: defaultdict[str, set[int]] = defaultdict(set)  # the papers added from each export
        self._queued: dict[int, int] = {}  # paper -> its place in the queue that it came from
        self._listed: defaultdict[str, dict[int, ListEntry]] = defaultdict(dict)

    def write(self, source: str, entries: list[Entry]) -> Counter[str]:
        """Gives each entry its `paper_id`. Returns how many were "added", "merged" and "unchanged"."""
        known = self._imports.papers_with([mark for entry in entries for mark in entry.all_fingerprints])
        outcomes: Counter[str] = Counter()
        new: list[Entry] = []  # they wait to be stored together, until a later entry needs them
        new_all_fingerprints: set[int] = set()

        def add_new() -> None:
            self._add(source, new)
            for each in new:
                _remember(each, known)
            new.clear()
            new_all_fingerprints.clear()

        for entry in entries:
            if not new_all_fingerprints.isdisjoint(entry.all_fingerprints):
                add_new()
            if stored := self._stored_match(entry, known, source):
                if entry.has_user_data or entry.record.verbatim:  # keys and queue places go in the file's order
                    add_new()
                entry.paper_id, changed = stored.id, self._merge(stored, entry, known)
                outcomes["merged" if self._note_lists(stored.id, entry.record) or changed else "unchanged"] += 1
                _remember(entry, known)
            else:
                new.append(entry)
                new_all_fingerprints.update(entry.all_fingerprints)
        self._add(source, new)
        outcomes["added"] = len(entries) - outcomes.total()
        return outcomes

    def _stored_match(self, entry: Entry, known: defaultdict[int, list[int]], source: str) -> Paper | None:
        if known.keys().isdisjoint(entry.all_fingerprints):
            return None
        same = known[entry.fingerprints[0]]
        candidates = [paper for mark in entry.all_fingerprints for paper in known[mark][-_CANDIDATES:]]
        if not candidates:
            return None
        found = self._papers.get(
            dict.fromkeys([*same[:_CANDIDATES], *(p for p, _ in Counter(candidates).most_common())])
        )
        for stored in sorted(found, key=lambda paper: (paper.id not in same, paper.key != entry.paper.key)):
            # What was two papers in the library that wrote an export stays two.
            if entry.record.verbatim and stored.key != entry.paper.key and stored.id in self._exported[source]:
                continue
            if stored.id in same or self._has_same_origin(stored, entry) or matching.same_paper(stored, entry.paper):
                return stored
        return None

    def _has_same_origin(self, stored: Paper, entry: Entry) -> bool:
        """Whether both began as the same imported record, here and in the exporting library."""
        theirs = set(filter(fingerprints.is_whole, entry.record.fingerprints))
        return bool(theirs) and not theirs.isdisjoint(self._imports.fingerprints_of(stored.id))

    def _add(self, source: str, entries: list[Entry]) -> None:
        if entries:
            self._adder.add(source, entries)
        for entry in entries:
            paper, record = entry.paper, entry.record
            if record.corrected:
                self._merger.merge_details(replace(paper, id=entry.paper_id), paper, record.corrected)
            if entry.has_user_data:
                self._merge_user_data(Paper(entry.paper_id, entry.key, paper.title), entry)
            if record.verbatim:
                self._exported[source].add(entry.paper_id)
            self._note_lists(entry.paper_id, record)

    def _merge(self, stored: Paper, entry: Entry, known: defaultdict[int, list[int]]) -> bool:
        changed = self._merger.merge_details(stored, entry.paper, entry.record.corrected)
        # What was brought before is not brought again: the user may have edited or removed it since.
        if entry.has_user_data and stored.id not in known[entry.fingerprints[-1]]:
            changed |= self._merge_user_data(stored, entry)
        if changed:
            self._imports.add_fingerprints({stored.id: entry.fingerprints})
            self._imports.keep_originals([(stored.id, entry.original)] if entry.original else [])
        else:
            with self._store.unjournalled():
                self._imports.add_fingerprints({stored.id: entry.fingerprints})
        return changed

    def _merge_user_data(self, stored: Paper, entry: Entry) -> bool:
        if entry.record.queue_position and stored.status not in IN_QUEUE:
            self._queued[stored.id] = entry.record.queue_position
        return self._merger.merge_user_data(stored, entry.paper)

    def _note_lists(self, paper_id: int, record: Record) -> bool:
        """Note the paper's lists, to be filled in their own order at the end."""
        if record.library:
            self._merge_library_tables(record.library)
        if not record.lists:
            return False
        present = {e.name.casefold(): e.remark for e in self._lists.holding([paper_id]).get(paper_id, [])}
        changed = False
        for entry in record.lists:
            own = present.get(entry.name.casefold())
            if (remark := _united(own or "", entry.remark, " / ")) != own:
                self._listed[entry.name][paper_id], changed = replace(entry, remark=remark), True
        return changed

    def _merge_library_tables(self, tables: dict[str, dict[str, str]]) -> None:
        for name, description in tables.get("lists", {}).items():
            self._describe_list(name, description)
        for table in ("saved_searches", "follows", "venue_names"):
            named = KeyValueTable(self._store, table, "name")
            present = {name.casefold() for name in named.all()}
            for name, value in tables.get(table, {}).items():
                if name.casefold() not in present:
                    named.set(name, value)

    def _describe_list(self, name: str, description: str) -> None:
        if not (found := self._lists.find(name)):
            self._lists.create(name, description)
        elif (united := _united(found.description, description, "\n\n")) != found.description:
            self._lists.describe(name, united)

    def finish(self) -> None:
        """Put the papers that joined the queue or a list in the order that they had."""
        if self._queued:
            states = States(self._store)
            queue = states.queue()
            states.arrange(queue, sorted(queue, key=lambda paper: self._queued.get(paper, 0)))
        for name, entries in self._listed.items():
            self._describe_list(name, next(iter(entries.values())).description)
            present = [paper.id for paper in self._papers.get(sorted(entries, key=lambda p: entries[p].position))]
            self._lists.add(name, present)
            for paper in present:
                if entries[paper].remark:
                    self._lists.remark(name, [paper], entries[paper].remark)
