"""What an import brings beside descriptions, as facts: the user's tags, note and status, lists and files."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from shortlist.db.records import library_record
from shortlist.db.store import Store
from shortlist.db.tables.orphaned_notes import FormerPaper, summary_of
from shortlist.importers.entry import Entry
from shortlist.importers.imported_lists import ImportedLists, merged_once
from shortlist.matching import fingerprints
from shortlist.record.description import paper_in
from shortlist.record.files import file_facts, file_uid
from shortlist.record.marks import uid_from
from shortlist.record.merge import patched, tidied
from shortlist.record.registry import TABLE_OF, Facts, of_field, with_lists
from shortlist.record.rows import row_key
from shortlist.text.metadata.dates import now


def user_facts(entry: Entry) -> dict[str, Any]:
    paper = entry.paper
    facts: dict[str, Any] = {"note": paper.note, "rating": paper.rating} | {f"tag/{tag}": True for tag in paper.tags}
    facts |= {"status": [paper.status, paper.status_at] if paper.status != "new" or paper.status_at else None}
    return {name: value for name, value in facts.items() if value}


def _by_row(facts: Facts) -> dict[tuple[str, str], dict[str, Any]]:
    """The facts of each row, by its table and its key."""
    rows = defaultdict[tuple[str, str], dict[str, Any]](dict)
    for name, value in sorted(facts.items()):
        field, _, key = name.partition("/")
        rows[TABLE_OF[field].name, key][name] = value
    return rows


class BroughtFacts:
    """One import's. Its methods run inside that import's action."""

    def __init__(self, store: Store, lists: ImportedLists) -> None:
        self._store, self._lists = store, lists
        self._ends: dict[str, float] = {}  # of the queue and each list, before the import

    def beyond_the_paper(self, entry: Entry, ours: Facts) -> dict[str, Any]:
        """What a record says beyond `user_facts`, for a paper that now has `ours`.

        A file, highlight or list entry comes only once, since the user may have changed or removed it since.
        """
        record, facts = entry.record, dict[str, Any]({"own": 1} if entry.record.own else {})

        def mark(*what: object) -> str:
            return f"fingerprint/{fingerprints.of_brought(entry.paper, *what)}"

        for (table, key), row in _by_row(record.facts).items():
            if table in ("list_entries", "passed_over"):
                if all(mark(row, each) not in ours for each in self._lists.keys_once_named(key)):
                    facts |= with_lists(row, self._lists.key_of) | {mark(row, self._lists.key_of(key)): True}
            elif table not in ("attachments", "highlights"):
                facts |= row
            elif mark(row) not in ours:
                facts |= row | {mark(row): True}
        self._lists.describe(record.lists)
        for path in record.files if not record.contents and not record.parts else ():
            uid, facts[mark(path)] = file_uid(patched(ours, facts), path), True
            if f"file/{uid}" not in facts and mark(path) not in ours:
                facts |= file_facts(patched(ours, facts), uid, path)
        return facts

    def completed(self, old: Facts, new: Facts, entry: Entry) -> dict[str, Any]:
        """`new` with the times and places of what is new in it. Papers join the end of an order, in their own."""
        store, facts, record = self._store, dict(new), entry.record
        if (status := facts.get("status")) and status != old.get("status"):
            facts["status"] = [status[0], status[1] or now()]
            facts[f"history/{row_key(*reversed(facts['status']))}"] = True
        places = {
            self._lists.key_of(name, create=False) if name else "": place for name, place in record.places.items()
        }
        joined = of_field(facts, "entry").keys() - of_field(old, "entry").keys()
        for key in (*joined, *([""] if status and "queue" not in old and status != old.get("status") else [])):
            if key not in self._ends:
                self._ends[key] = store.list_records.end(int(key)) if key else store.states.end()
            facts[f"place/{key}" if key else "queue"] = self._ends[key] + places.get(key, entry.number)
            facts |= {f"entry/{key}": now()} if facts.get(f"entry/{key}") is True else {}
        self._lists.gaining |= joined
        self._lists.losing |= of_field(old, "entry").keys() - of_field(facts, "entry").keys()
        return tidied(facts)


def take_in_library(store: Store, lists: ImportedLists, library: Mapping[str, Any], ids: Mapping[str, int]) -> None:
    """Add what an export of everything holds beside its papers. `ids` has the paper that each uid became."""
    if not library:
        return
    for facts in library["list_facts"]:
        lists.take_in(facts)
    theirs = {name: value for name, value in library["facts"].items() if not name.startswith("distinct/")}
    present = library_record.load(store)
    library_record.store_changes(store, present, merged_once(store, "library", present, theirs))
    for name, mark in library["marks"].items():
        if f"follows/{name.lower()}" not in present:
            store.follows.advance(name, mark)
    for name in library["facts"].keys() - theirs.keys():
        if len(pair := {ids.get(uid) or 0 for uid in name.partition("/")[2].split()} - {0}) == 2:
            store.imports.mark_distinct(*pair)
    waiting = {(each.title, each.text) for each in store.orphans.all()}
    for facts, text, list_name, is_of_paper in library["orphans"]:
        if ((paper := paper_in(facts)).title, text) not in waiting:
            uid = uid_from(paper.key, paper.title) if is_of_paper else None
            store.orphans.add(FormerPaper(uid, summary_of(paper), {}), text, list_name)
