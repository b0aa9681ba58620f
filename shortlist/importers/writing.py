"""Storing a batch of cleaned papers: each is added, merged into a known paper, or found to be known."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from shortlist.db.imports import Imports
from shortlist.db.lists import ListEntry, Lists
from shortlist.db.named import Named
from shortlist.db.papers import Papers
from shortlist.db.states import States
from shortlist.db.store import Store
from shortlist.importers import matching
from shortlist.importers.cleaning import unstored
from shortlist.importers.merging import Merger
from shortlist.importers.record import Record
from shortlist.model import Paper
from shortlist.statuses import IN_QUEUE
from shortlist.text import keys
from shortlist.text.times import now

_CANDIDATES = 12  # per fingerprint: a thousand papers titled "Editorial" must not meet each other


def _united(own: str, theirs: str, divider: str) -> str:
    """`own`, then the parts of `theirs` that it lacks, so that merging back and forth settles."""
    return divider.join(filter(None, [own, *(part for part in theirs.split(divider) if part not in own)]))


@dataclass(slots=True)
class Entry:
    """A record with all the work done that needs no lock on the library."""

    record: Record
    paper: Paper
    fingerprints: list[int] = field(init=False)
    original: str | None = field(init=False)
    key: str = field(init=False)

    def __post_init__(self) -> None:
        paper = self.paper
        own = [matching.contribution(paper)] if self.brings_something else []
        self.fingerprints = [*matching.fingerprints(paper), *own]
        self.original = unstored(self.record, paper)
        self.key = keys.suggested_key(paper.title, paper.authors, paper.year)

    @property
    def brings_something(self) -> bool:
        paper = self.paper
        return bool(paper.tags or paper.note or paper.rating or paper.status_at or paper.status != "new")


class Writer:
    """One import's writes. `write` and `finish` run inside its action."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._papers, self._imports, self._lists = Papers(store), Imports(store), Lists(store)
        self._merger = Merger(store)
        self._started = now()
        self._import_ids: dict[str, int] = {}
        self._exported: defaultdict[str, set[int]] = defaultdict(set)  # the papers added from each export
        self._next_keys: dict[str, Iterator[str]] = {}
        self._queued: dict[int, int] = {}  # paper -> its place in the queue that it came from
        self._listed: defaultdict[str, dict[int, ListEntry]] = defaultdict(dict)

    def write(self, source: str, entries: list[Entry]) -> tuple[Counter[str], list[int]]:
        """Returns how many were "added", "merged" and "unchanged", and each entry's paper."""
        known = self._imports.papers_with(f for e in entries for f in (*e.fingerprints, *e.record.fingerprints))
        outcomes: Counter[str] = Counter()
        ids: list[int] = []
        added: list[tuple[int, Entry]] = []
        for entry in entries:
            if stored := self._known_as(entry, known, source):
                paper_id, changed = stored.id, self._merge(stored, entry, known)
                outcome = "merged" if self._place(paper_id, entry.record) or changed else "unchanged"
            else:
                if not added:
                    self._import_ids[source] = self._imports.ensure(self._import_ids.get(source), source)
                paper_id, outcome = self._add(entry, self._import_ids[source]), "added"
                added.append((paper_id, entry))
                if entry.record.verbatim:
                    self._exported[source].add(paper_id)
                self._place(paper_id, entry.record)
            for fingerprint in entry.fingerprints:
                if paper_id not in known[fingerprint][-_CANDIDATES:]:
                    known[fingerprint].append(paper_id)
            outcomes[outcome] += 1
            ids.append(paper_id)
        with self._store.unjournalled():
            self._imports.add_fingerprints((p, f) for p, e in added for f in (*e.fingerprints, *e.record.fingerprints))
            self._imports.keep_originals((paper, entry.original) for paper, entry in added if entry.original)
        return outcomes, ids

    def _known_as(self, entry: Entry, known: defaultdict[int, list[int]], source: str) -> Paper | None:
        same = known[entry.fingerprints[0]]
        marks = (*entry.fingerprints, *entry.record.fingerprints)
        candidates = [paper for mark in marks for paper in known[mark][-_CANDIDATES:]]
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
        """Two libraries that imported the same record agree on it, whatever was corrected since."""
        theirs = set(filter(matching.is_whole, entry.record.fingerprints))
        return bool(theirs) and not theirs.isdisjoint(self._imports.fingerprints_of(stored.id))

    def _add(self, entry: Entry, import_id: int) -> int:
        paper = entry.paper
        key = paper.key if paper.key and not self._papers.key_is_taken(paper.key) else self._free_key(entry.key)
        paper_id = self._papers.insert(paper, key, import_id, paper.added_at or self._started)
        if entry.record.corrected:
            self._merger.describe(replace(paper, id=paper_id), paper, entry.record.corrected)
        if entry.brings_something:
            self._bring(Paper(paper_id, key, paper.title), entry)
        return paper_id

    def _free_key(self, key: str) -> str:
        if not self._papers.key_is_taken(key):
            return key
        variants = self._next_keys.setdefault(key, keys.variants(key))
        return next(variant for variant in variants if not self._papers.key_is_taken(variant))

    def _merge(self, stored: Paper, entry: Entry, known: defaultdict[int, list[int]]) -> bool:
        changed = self._merger.describe(stored, entry.paper, entry.record.corrected)
        # What was brought before is not brought again: the user may have edited or removed it since.
        if entry.brings_something and stored.id not in known[entry.fingerprints[-1]]:
            changed |= self._bring(stored, entry)
        if changed:
            self._imports.add_fingerprints((stored.id, fingerprint) for fingerprint in entry.fingerprints)
            self._imports.keep_originals([(stored.id, entry.original)] if entry.original else [])
        else:
            with self._store.unjournalled():
                self._imports.add_fingerprints((stored.id, fingerprint) for fingerprint in entry.fingerprints)
        return changed

    def _bring(self, stored: Paper, entry: Entry) -> bool:
        if entry.record.queue_position and stored.status not in IN_QUEUE:
            self._queued[stored.id] = entry.record.queue_position
        return self._merger.bring(stored, entry.paper)

    def _place(self, paper_id: int, record: Record) -> bool:
        """Note the paper's lists, to be filled in their own order at the end."""
        if record.library:
            self._take_over(record.library)
        if not record.lists:
            return False
        present = {e.name.casefold(): e.remark for e in self._lists.holding([paper_id]).get(paper_id, [])}
        changed = False
        for entry in record.lists:
            own = present.get(entry.name.casefold())
            if (remark := _united(own or "", entry.remark, " / ")) != own:
                self._listed[entry.name][paper_id], changed = entry._replace(remark=remark), True
        return changed

    def _take_over(self, tables: dict[str, dict[str, str]]) -> None:
        for name, description in tables.get("lists", {}).items():
            self._describe_list(name, description)
        for table in ("saved_searches", "follows", "venue_names"):
            named = Named(self._store, table, "name")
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
