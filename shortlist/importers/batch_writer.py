"""Storing a batch of cleaned papers: each is added, merged into a known paper, or found to be known."""

from collections import Counter, defaultdict

from shortlist.db.store import Store
from shortlist.db.tables.imports import Origin
from shortlist.importers import pdf_files, revisions
from shortlist.importers.entry import Entry
from shortlist.importers.merging import Merger
from shortlist.importers.new_papers import Adder
from shortlist.matching import fingerprints, rules
from shortlist.matching.fingerprints import CANDIDATES
from shortlist.model import Paper
from shortlist.record.description import is_guessed

REMOVED_HERE = "you have removed it here (--include-removed brings it back)"

Known = defaultdict[int, list[int]]  # the papers that have each fingerprint


def _remember(entry: Entry, known: Known) -> None:
    for fingerprint in entry.fingerprints:
        if entry.paper_id not in known[fingerprint][-CANDIDATES:]:
            known[fingerprint].append(entry.paper_id)


class Writer:
    """One import's writes. `write` runs inside its action."""

    def __init__(self, store: Store, *, include_removed: bool) -> None:
        self._store, self._include_removed = store, include_removed
        self._papers, self._imports, self._adder, self.merger = store.papers, store.imports, Adder(store), Merger(store)
        self._exported: defaultdict[str, set[int]] = defaultdict(set)  # the papers added from each export

    def write(self, source: str, entries: list[Entry]) -> None:
        """Gives each entry its `outcome` and, unless that is "skipped", its `paper_id`."""
        self.merger.lists.begin_batch()
        known = self._imports.papers_with([mark for entry in entries for mark in entry.all_fingerprints])
        origins = self._store.origins.named(entry.record.origin for entry in entries if entry.record.origin)
        new: list[Entry] = []  # they wait to be stored together, until a later entry needs them
        awaited: set[int] = set()  # their fingerprints

        def add_new() -> None:
            self._add(source, new)
            for each in new:
                _remember(each, known)
            new.clear()
            awaited.clear()

        for entry in entries:
            if not awaited.isdisjoint(entry.all_fingerprints):
                add_new()
            origin = origins.get(entry.record.origin)
            if (contents := entry.record.contents) and (owner := pdf_files.owner(self._store, contents)):
                entry.paper_id = owner
                entry.outcome = "merged" if pdf_files.attach(self._store, owner, contents) else "unchanged"
            elif origin and (origin.paper_id or not self._include_removed):
                self._follow(origin, entry)
            elif stored := self._stored_match(entry, known, source):
                if entry.has_user_data or entry.record.key:  # keys and queue places go in the file's order
                    add_new()
                self._merge(source, stored, entry, known)
                _remember(entry, known)
            elif entry.skip_reason_if_new:
                entry.outcome = "skipped"
            else:
                new.append(entry)
                awaited.update(entry.all_fingerprints)
        self._add(source, new)

    def _stored_match(self, entry: Entry, known: Known, source: str) -> Paper | None:
        if known.keys().isdisjoint(entry.all_fingerprints):
            return None
        same = known[entry.fingerprints[0]]
        candidates = [paper for mark in entry.all_fingerprints for paper in known[mark][-CANDIDATES:]]
        if not candidates:
            return None
        found = self._papers.get(
            dict.fromkeys([*same[:CANDIDATES], *(p for p, _ in Counter(candidates).most_common())])
        )
        for stored in sorted(found, key=lambda paper: (paper.id not in same, paper.key != entry.paper.key)):
            if entry.skip_reason_if_new and not revisions.is_revision(stored, entry, source):
                continue
            # What was two papers in the library that wrote an export stays two.
            if entry.record.verbatim and stored.key != entry.paper.key and stored.id in self._exported[source]:
                continue
            if stored.id in same or self._has_same_origin(stored, entry) or rules.same_paper(stored, entry.paper):
                return stored
            if (entry.record.contents or is_guessed(stored)) and rules.same_as_guessed(stored, entry.paper):
                return stored
        return None

    def _has_same_origin(self, stored: Paper, entry: Entry) -> bool:
        """Whether both began as the same imported record, here and in the exporting library."""
        theirs = set(filter(fingerprints.is_whole, entry.record.fingerprints))
        return bool(theirs) and not theirs.isdisjoint(self._imports.fingerprints_of(stored.id))

    def _add(self, source: str, entries: list[Entry]) -> None:
        if entries:
            self._adder.add(source, entries)
            self.merger.fill([entry for entry in entries if entry.brings_facts])
        for entry in entries:
            if entry.record.contents:
                pdf_files.attach(self._store, entry.paper_id, entry.record.contents)
            if entry.record.verbatim:
                self._exported[source].add(entry.paper_id)

    def _follow(self, origin: Origin, entry: Entry) -> None:
        """Take in an item that has come before."""
        if origin.paper_id:
            entry.paper_id = origin.paper_id
            entry.outcome = "merged" if self.merger.follow(entry, origin.brought) else "unchanged"
        else:
            entry.outcome, entry.skip_reason_if_new = "skipped", REMOVED_HERE

    def _merge(self, source: str, stored: Paper, entry: Entry, known: Known) -> None:
        entry.paper_id = stored.id
        has_same_title = fingerprints.title_letters(stored) == fingerprints.title_letters(entry.paper)
        is_certain = (
            stored.id in known[entry.fingerprints[0]]
            or revisions.is_revision(stored, entry, source)
            or (stored.key == entry.paper.key and (has_same_title or stored.title_derived))
        )
        came_before = entry.has_user_data and stored.id in known[entry.fingerprints[-1]]
        changed = self.merger.merge(stored, entry, source, is_certain=is_certain, came_before=came_before)
        if entry.record.contents:
            changed |= pdf_files.attach(self._store, stored.id, entry.record.contents)
        entry.outcome = "merged" if changed else "unchanged"
