"""Giving a stored paper what a record adds to it, by the one merge."""

import json
import os
from dataclasses import replace
from functools import partial
from typing import Any

from shortlist import limits
from shortlist.db.store import Store
from shortlist.db.tables.notes import NoteVersion
from shortlist.importers import revisions
from shortlist.importers.brought_facts import BroughtFacts, user_facts
from shortlist.importers.entry import Entry
from shortlist.importers.imported_lists import ImportedLists
from shortlist.model import KeyChange, Paper
from shortlist.record import description
from shortlist.record.groups import grouped
from shortlist.record.merge import absorb, diff, merge, patched
from shortlist.record.registry import Facts, of_field
from shortlist.record.rows import row_key
from shortlist.system.files import stamp_of
from shortlist.text.display import one_line
from shortlist.text.metadata.dates import now
from shortlist.text.metadata.keys import is_citable

_UNSEEN = ("fingerprint/", "origin/", "original/", "history/", "followed/")  # a change to these alone is no news
_NOTE_TOO_LONG = (
    f"with the paper's own, its note would pass {limits.NOTE_CHARS:,} characters, so it is kept as an earlier version"
)


def _with_description(facts: Facts, paper: Paper) -> dict[str, Any]:
    """`facts` with a source's new description, but for the fields that the user has corrected."""
    return merge(description.facts_of(description.paper_in(facts)), facts, description.facts_of(paper))


class Merger:
    """One import's. Its methods run inside that import's action, and return whether the paper changed."""

    def __init__(self, store: Store) -> None:
        self._store, self.lists = store, ImportedLists(store)
        self._facts = BroughtFacts(store, self.lists)
        self.changed_keys: list[KeyChange] = []

    def _brought(self, entry: Entry, ours: Facts) -> dict[str, Any]:
        record, facts = entry.record, user_facts(entry) | self._facts.beyond_the_paper(entry, ours)
        if record.origin:
            said = revisions.said_by(entry)
            facts |= revisions.facts_said(said, ours, self.lists.key_of)
            facts[f"origin/{record.origin}"] = json.dumps(said)
        return facts

    def _finished(self, old: Facts, new: Facts, entry: Entry) -> dict[str, Any]:
        """`new` with all that no merge decides: paths, places, the limit of a note, and what becomes of keys."""
        facts, record = self._facts.completed(old, new, entry), entry.record
        for uid, path in record.paths.items():
            known = facts.get(f"path/{uid}", "")
            if f"file/{uid}" in facts and (not known or (stamp_of(path) and not stamp_of(known))):
                facts[f"path/{uid}"] = path
        if len(facts.get("note", "")) > limits.NOTE_CHARS and facts["note"] != old.get("note"):
            self._store.notes.add_versions(entry.paper_id, [NoteVersion(entry.paper.note, now())])
            record.warnings.append(_NOTE_TOO_LONG)
            facts = patched(facts, {"note": old.get("note")})
        former, key, theirs = description.key_in(old), description.key_in(facts), one_line(record.key)
        if key == former and theirs in ("", key) and not of_field(facts, "alias"):
            return facts
        wanted = {key, theirs, *of_field(facts, "alias").keys() - of_field(old, "alias").keys()}
        taken = {each for each, paper in self._store.papers.with_keys(wanted).items() if paper != entry.paper_id}
        if key != former:
            facts |= {"field/key": old["field/key"]} if key in taken else {f"alias/{former}": True}
        if theirs not in ("", key := description.key_in(facts)) and f"alias/{theirs}" not in old:
            is_alias = is_citable(theirs) and theirs not in taken
            facts |= {f"alias/{theirs}": True} if is_alias and theirs.lower() != key.lower() else {}
            self.changed_keys.append(KeyChange(theirs, key, is_alias))
        return patched(facts, {f"alias/{each}": old.get(f"alias/{each}") for each in taken})

    def fill(self, entries: list[Entry]) -> None:
        """Give papers that have just been added all else that their records bring."""
        changes = {}
        for entry in entries:
            old = {"field/key": {"key": entry.key}}
            doubt = {"doubt": entry.record.doubt} if entry.record.doubt else {}
            changes[entry.paper_id] = old, self._finished(old, old | self._brought(entry, old) | doubt, entry)
        self._store.records.store(changes)
        for entry in entries:
            if entry.record.corrected:
                self._store.papers.update(entry.paper_id, {"corrected_at": entry.record.corrected})
            if entry.record.members:
                self._store.records.take_members(
                    entry.paper_id, entry.record.uid, entry.record.members, self.lists.key_of
                )

    def _members_corrections(self, paper_id: int, theirs: Facts) -> dict[str, Any]:
        """Those of a record's corrections that a merged paper has weighed already, as one of its members'."""
        corrected = [f"field/{name}" for name in description.corrections_in(theirs)]
        if not (corrected and self._store.papers.is_merged(paper_id)):
            return {}
        members = self._store.records.groups([paper_id])[paper_id].records.values()
        return {name: theirs[name] for name in corrected if any(each.get(name) == theirs[name] for each in members)}

    def _is_news(self, old: Facts, new: Facts) -> bool:
        return any(not name.startswith((*_UNSEEN, "alias/", "own")) for name in diff(old, new))

    def _store_changes(self, paper_id: int, old: Facts, new: Facts) -> None:
        """What the user cannot see is no step to undo."""
        if all(name.startswith(_UNSEEN) for name in diff(old, new)):
            with self._store.journal.paused():
                self._store.records.store({paper_id: (old, new)})
        else:
            self._store.records.store({paper_id: (old, new)})

    def merge(self, stored: Paper, entry: Entry, source: str, *, is_certain: bool, came_before: bool) -> bool:
        """A record that could have been another paper stays a member, so that it can be split off again."""
        store, record, paper = self._store, entry.record, replace(entry.paper, source=source)
        is_revision = revisions.is_revision(stored, entry, source)
        if is_certain and not (entry.brings_facts or is_revision or description.gains(stored, paper)):
            with store.journal.paused():
                store.imports.add_fingerprints({stored.id: entry.fingerprints})
            return False
        old = new = store.records.load([stored.id])[stored.id]
        theirs = description.facts_of(paper, record.corrected) | self._brought(entry, old) | {"source": source}
        theirs |= {f"fingerprint/{each}": True for each in entry.fingerprints}
        if is_revision:
            new = _with_description(
                old, description.applied(stored, revisions.revised_fields(stored, old, entry, source))
            )
        # What was brought before is not brought again: the user may have edited or removed it since.
        base = (user_facts(entry) if came_before else {}) | self._members_corrections(stored.id, theirs)
        new = absorb(new, theirs, base)
        new = self._finished(
            old, patched(new, {"doubt": None} if description.is_guessed(stored) and not record.contents else {}), entry
        )
        is_news = self._is_news(old, new) or _NOTE_TOO_LONG in record.warnings
        original = {f"original/{row_key(entry.original or '{}', source)}": True} if is_news else {}
        if is_certain and not (record.parts and of_field(old, "origin")):  # each of Zotero's items keeps its own record
            self._store_changes(stored.id, old, new | original)
            return is_news
        before = store.records.groups([stored.id])[stored.id]
        member = self._facts.completed({}, theirs, entry)
        member |= {f"path/{uid}": path for uid, path in record.paths.items()}
        member |= {name: new[name] for name in member.keys() & new.keys() - old.keys() if not name.startswith("field/")}
        member |= original | {"added_at": paper.added_at or now(), f"merged_into/{before.root}": now()}
        (group,) = grouped({**before.records, os.urandom(16).hex(): member})
        store.records.put(group.edited(diff(group.shown(), new | original)).records)
        return is_news

    def follow(self, entry: Entry, before: revisions.Said) -> bool:
        """Make here the changes that an item has had since `before`. Changes made here stay."""
        store, name = self._store, f"origin/{entry.record.origin}"
        if entry.record.parts and "parts" not in before:
            if revisions.only_lacks(entry, before):
                return False
            before = revisions.with_file_parts(before, entry, store.attachments.of(entry.paper_id))
            before["lists"] = self.lists.as_collections(before["lists"], entry.record.places)
        said, paths = revisions.newest(before, entry), entry.record.paths
        files = store.attachments.all([entry.paper_id]) if paths else []
        is_lost = any(paths.get(file.uid, file.path) != file.path and not file.is_here for file in files)
        if said == before and not is_lost:
            return False
        group = store.records.groups([entry.paper_id])[entry.paper_id]
        shown, records = description.paper_in(group.shown()), {}
        for uid in [uid for uid, facts in group.records.items() if name in facts] or [group.root]:
            old, known = group.records[uid], partial(self.lists.key_of, create=False)
            base = revisions.facts_said(before, old, known)
            theirs = revisions.facts_said(
                said, old, lambda each: self.lists.key_of(each, create=each not in before["lists"])
            )
            new = merge(base, old, theirs) | {name: json.dumps(said)}
            if said["fields"] == revisions.said_by(entry)["fields"] and said["key"] == entry.record.key:
                new = _with_description(new, revisions.revised(description.paper_in(old), shown, entry, before))
                new |= {f"fingerprint/{each}": True for each in entry.fingerprints}
            records[uid] = self._finished(old, new, entry)
        if group.parents:
            store.records.put(records)
        else:
            self._store_changes(entry.paper_id, group.records[group.root], records[group.root])
        return any(self._is_news(group.records[uid], facts) for uid, facts in records.items())
