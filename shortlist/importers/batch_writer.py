"""Storing a batch of cleaned papers: each is added, merged into a known paper, or found to be known."""

from collections import Counter, defaultdict
from contextlib import nullcontext
from dataclasses import replace

from shortlist.db.store import Store
from shortlist.db.tables.attachments import IN_ZOTERO
from shortlist.db.tables.origins import Origin
from shortlist.importers import fingerprints, matching, pdf_files, revisions
from shortlist.importers.entry import Entry
from shortlist.importers.list_filling import ListFiller
from shortlist.importers.merge_history import Absorbed, recorded
from shortlist.importers.merging import Merger, is_guessed
from shortlist.importers.new_papers import Adder
from shortlist.model import IN_QUEUE, KeyChange, Paper
from shortlist.text.control_characters import one_line
from shortlist.text.keys import is_citable

_CANDIDATES = 12  # per fingerprint: a thousand papers titled "Editorial" must not meet each other
REMOVED_HERE = "you have removed it here (--include-removed brings it back)"

Known = defaultdict[int, list[int]]  # the papers that have each fingerprint


def _remember(entry: Entry, known: Known) -> None:
    for fingerprint in entry.fingerprints:
        if entry.paper_id not in known[fingerprint][-_CANDIDATES:]:
            known[fingerprint].append(entry.paper_id)


class Writer:
    """One import's writes. `write` runs inside its action."""

    def __init__(self, store: Store, *, include_removed: bool) -> None:
        self._store, self._include_removed = store, include_removed
        self._papers, self._imports, self._origins = store.papers, store.imports, store.origins
        self._adder, self._merger, self.lists = Adder(store), Merger(store), ListFiller(store)
        self._exported: defaultdict[str, set[int]] = defaultdict(set)  # the papers added from each export
        self.changed_keys: list[KeyChange] = []

    def write(self, source: str, entries: list[Entry]) -> None:
        """Gives each entry its `outcome` and, unless that is "skipped", its `paper_id`."""
        known = self._imports.papers_with([mark for entry in entries for mark in entry.all_fingerprints])
        origins = self._origins.named(entry.record.origin for entry in entries if entry.record.origin)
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
            record = entry.record
            if record.digest and (owner := self._store.attachments.owner(record.files[0], record.digest)):
                entry.paper_id = owner
                entry.outcome = "merged" if pdf_files.attach(self._store, owner, record) else "unchanged"
            elif origin and (origin.paper_id or not self._include_removed):
                self._follow(origin, entry)
            elif stored := self._stored_match(entry, known, source):
                if entry.has_user_data or entry.record.key:  # keys and queue places go in the file's order
                    add_new()
                self._merge(source, stored, entry, known)
                _remember(entry, known)
            elif entry.only_if_known:
                entry.outcome = "skipped"
            else:
                new.append(entry)
                awaited.update(entry.all_fingerprints)
        self._add(source, new)

    def _stored_match(self, entry: Entry, known: Known, source: str) -> Paper | None:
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
            if entry.only_if_known and not revisions.is_revision(stored, entry, source):
                continue
            # What was two papers in the library that wrote an export stays two.
            if entry.record.verbatim and stored.key != entry.paper.key and stored.id in self._exported[source]:
                continue
            if stored.id in same or self._has_same_origin(stored, entry) or matching.same_paper(stored, entry.paper):
                return stored
            if (entry.record.digest or is_guessed(stored)) and matching.same_as_guessed(stored, entry.paper):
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
                self._papers.update(entry.paper_id, {}, corrected=record.corrected)
            if entry.has_user_data:
                self._merge_user_data(Paper(entry.paper_id, entry.key, paper.title), entry)
            if record.doubt:
                self._store.states.set_doubt([entry.paper_id], record.doubt)
            if record.verbatim:
                self._exported[source].add(entry.paper_id)
            self._take_belongings(entry, entry.key)

    def _follow(self, origin: Origin, entry: Entry) -> None:
        """Take in an item that has come before."""
        if not origin.paper_id:
            entry.outcome, entry.only_if_known = "skipped", REMOVED_HERE
            return
        entry.paper_id, entry.outcome = origin.paper_id, "unchanged"
        if (brought := revisions.brought_by(entry)) != origin.brought:
            revisions.follow(self._store, self.lists, self._papers.one(origin.paper_id), entry, origin.brought)
            if brought["key"] != origin.brought["key"]:
                self._keep_key(entry, self._papers.one(origin.paper_id).key)
            self._imports.add_fingerprints({origin.paper_id: entry.fingerprints})
            self._origins.set(entry.record.origin, origin.paper_id, brought)
            entry.outcome = "merged"

    def _merge(self, source: str, stored: Paper, entry: Entry, known: Known) -> None:
        paper, record, entry.paper_id = replace(entry.paper, source=source), entry.record, stored.id
        if is_guessed(stored) and not record.digest:
            self._store.states.set_doubt([stored.id], None)
        is_revision = revisions.is_revision(stored, entry, source)
        # Only a record that could have been another paper is worth the room that taking it apart again needs.
        is_certain = is_revision or stored.id in known[entry.fingerprints[0]]
        is_certain |= stored.key == paper.key and fingerprints.title_letters(stored) == fingerprints.title_letters(
            paper
        )
        absorbed = Absorbed(paper, entry.fingerprints, record.lists, record.files, list(record.corrected))
        with nullcontext() if is_certain else recorded(self._store, stored, absorbed):
            changed = is_revision and self._merger.update(
                stored, revisions.revised_fields(self._store, stored, entry, source)
            )
            changed |= self._merger.merge_details(
                self._papers.one(stored.id) if changed else stored, paper, record.corrected
            )
            # What was brought before is not brought again: the user may have edited or removed it since.
            if entry.has_user_data and stored.id not in known[entry.fingerprints[-1]]:
                changed |= self._merge_user_data(stored, entry)
            changed |= self._take_belongings(entry, self._papers.one(stored.id).key if changed else stored.key)
            with self._store.unjournalled() if is_certain and not changed else nullcontext():
                self._imports.add_fingerprints({stored.id: entry.fingerprints})
            if changed:
                self._imports.keep_originals([(stored.id, entry.original or "{}")], source)
        entry.outcome = "merged" if changed else "unchanged"

    def _merge_user_data(self, stored: Paper, entry: Entry) -> bool:
        if entry.record.queue_position and stored.status not in IN_QUEUE:
            self.lists.queued[stored.id] = entry.record.queue_position
        return self._merger.merge_user_data(stored, entry.paper, entry.record.warnings)

    def _take_belongings(self, entry: Entry, key: str) -> bool:
        """Store a record's former keys, files, highlights and lists. Returns whether its paper gained any."""
        store, record, paper_id, gained = self._store, entry.record, entry.paper_id, False
        self._keep_key(entry, key)
        for alias in filter(is_citable, record.aliases):
            store.aliases.add(paper_id, alias)
        if record.own:
            store.states.set_own([paper_id], True)
        if record.origin:
            self._origins.set(record.origin, paper_id, revisions.brought_by(entry))
        if record.digest:
            gained |= pdf_files.attach(store, paper_id, record)
        elif record.files:
            gained |= bool(store.attachments.add(paper_id, record.files))
        if record.highlights and not record.digest:
            store.attachments.change_highlights(paper_id, IN_ZOTERO, add=record.highlights)
        if record.passed_over:
            gained |= bool(store.lists.pass_over_unless_listed(paper_id, record.passed_over))
        if record.library:
            self.lists.merge_tables(record.library)
        return (bool(record.lists) and self.lists.note(paper_id, record.lists)) or gained

    def _keep_key(self, entry: Entry, key: str) -> None:
        """If the source's key is not the paper's, make it an alias where that can be, and report it."""
        old, aliases = one_line(entry.record.key), self._store.aliases
        if old and old != key and old not in aliases.of(entry.paper_id):
            is_alias = old.lower() == key.lower() or (is_citable(old) and aliases.add(entry.paper_id, old))
            self.changed_keys.append(KeyChange(old, key, is_alias))
