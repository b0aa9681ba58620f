"""Undo and redo, fact by fact. A value is taken back only where it is still what the step wrote."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import groupby, islice
from typing import TYPE_CHECKING, Any, NamedTuple

from shortlist.db.engine.journal import RECORDS
from shortlist.db.records.rows import AT_A_TIME, named_rows
from shortlist.db.tables import note_versions
from shortlist.record import description
from shortlist.record.groups import links_in
from shortlist.record.marks import IN_FILE
from shortlist.record.merge import diff, merge, patched, tidied
from shortlist.record.registry import (
    DESCRIBED,
    TABLES,
    Facts,
    Kind,
    field_of,
    is_work,
    of_field,
    typed_texts,
    with_lists,
)
from shortlist.record.rows import facts_in
from shortlist.text.display import counted

if TYPE_CHECKING:
    from shortlist.db.store import Store

_OWNED = {table.name: table for table in TABLES}
_IN_USE = {  # a row that a step added stays while others refer to it
    "lists": "SELECT 1 FROM list_entries WHERE list_id = ?1 UNION ALL SELECT 1 FROM passed_over WHERE list_id = ?1",
    "imports": "SELECT 1 FROM papers WHERE import_id = ?",
}
_NOUNS = {"entry": "list entry", "passed": "list entry", "own": "ownership", "lists": "list", "follows": "follow"}
_NOUNS |= {"saved_searches": "saved search", "venue_names": "venue's name", "settings": "setting"}


class _Row(NamedTuple):
    table: str
    before: dict[str, Any]  # empty if the step added the row
    after: dict[str, Any]


def _level(row: _Row) -> str:
    return row.table if row.table == RECORDS or (row.table == "papers" and not row.before) else "facts"


def _has_work(changes: Facts) -> bool:
    """Highlights that were only read from a file are still in that file."""
    read = {uid for uid, marked in of_field(changes, "highlight").items() if marked and marked[1] == IN_FILE}
    return any(is_work(name, value) and name.partition("/")[2] not in read for name, value in changes.items())


def undo(store: Store, *, back: bool) -> str | None:
    """Take back a step, or the undoing of one, inside a transaction. Returns its label, with what was left."""
    which = "undone = 0 ORDER BY id DESC" if back else "undone = 1 ORDER BY id"
    for action, label, done_at in store.rows(f"SELECT id, label, done_at FROM actions WHERE {which} LIMIT 1"):
        last = store.value("SELECT coalesce(max(id), 0) FROM action_rows WHERE action_id = ?", action)
        with store.journal.recording(action):  # that is all that redo needs
            left = _Undoing(store, action, done_at, back=back).run(last)
        store.run("DELETE FROM action_rows WHERE action_id = ? AND id <= ?", action, last)
        store.run("UPDATE actions SET undone = ? WHERE id = ?", back, action)
        return f"{label} ({left})" if left else str(label)
    return None


class _Undoing:
    def __init__(self, store: Store, action: int, done_at: str, *, back: bool) -> None:
        self._store, self._records, self._action, self._done_at = store, store.records, action, done_at
        self._back = back
        self._left: dict[str, None] = {}  # the nouns of what has changed since
        self._kept = 0  # papers that the step added, and that have been worked on since
        self._rekeyed: list[str] = []
        self._lists: set[str] = set()

    def run(self, last_row: int) -> str:
        """Returns what the user should know, or ""."""
        library = list(self._rows(last_row, "NOT IN"))
        for row in library:  # first, so that a list is there for its entries
            if row.before:
                self._revert_row(row)
        self._lists = set(map(str, self._store.list_records.names()))
        revert = {"facts": self._revert_facts, "papers": self._remove_papers, RECORDS: self._revert_records}
        for level, run in groupby(self._rows(last_row, "IN"), _level):
            while some := list(islice(run, 1 if level == RECORDS else AT_A_TIME)):
                revert[level](some)
        for row in library:
            if not row.before:
                self._revert_row(row)
        said = [f"left the {', '.join(self._left)} that changed since"] if self._left else []
        said += [f"kept {counted(self._kept)} with later work"] if self._kept else []
        return "; ".join([*said, *self._rekeyed[:3]])

    def _rows(self, last: int, which: str) -> Iterator[_Row]:
        """The step's rows that are "IN" the tables of papers, or "NOT IN" them, the latest first."""
        sql = f"""SELECT id, table_name, before, after FROM action_rows
            WHERE action_id = ?1 AND id <= ?2 AND table_name {which} (SELECT value FROM json_each(?3))
            ORDER BY id DESC LIMIT 50"""
        while rows := self._store.rows(sql, self._action, last, json.dumps(["papers", RECORDS, *_OWNED])):
            for _, table, *images in rows:
                before, after = (json.loads(image or "{}") for image in images)
                for image in (before, after) if table == "notes" else ():
                    note_versions.expand(self._store.db, image)
                yield _Row(table, before, after)
            last = rows[-1][0] - 1

    def _taken_back(self, before: Facts, after: Facts, present: Facts) -> Facts:
        """`present` without the step's changes. Lines that others have added to a text stay in it."""
        left = before.keys() - with_lists(before, lambda key: key if key in self._lists else None).keys()
        for name in diff(after, before):
            is_value = field_of(name).kind in (Kind.VALUE, Kind.PLACE)
            left |= {name} if is_value and present.get(name) not in (after.get(name), before.get(name)) else set()
        for name in sorted(left):
            if (field := field_of(name)).is_work or field is DESCRIBED:
                self._left[name.partition("/")[2] if field is DESCRIBED else _NOUNS.get(field.name, field.name)] = None
        if self._back:  # a file that should never have been attached takes along what was read from it
            for file in of_field(after, "file").keys() - of_field(before, "file").keys():
                present = merge(json.loads(present.get(f"marks/{file}", "{}")), present, {})
        return tidied(merge(patched(after, {name: before.get(name) for name in left}), present, before))

    def _put(self, records: Mapping[str, Facts | None]) -> None:
        for paper, key in self._records.put(records).items():
            self._rekeyed.append(f"the key {key} is taken, so that paper has {self._store.papers.one(paper).key}")

    def _revert_facts(self, rows: list[_Row]) -> None:
        """A change to a paper that has since been merged is taken back from its own record."""
        steps: defaultdict[int, tuple[dict[str, Any], dict[str, Any]]] = defaultdict(lambda: ({}, {}))
        for row in rows:
            paper = (row.before or row.after)["id" if row.table == "papers" else "paper_id"]
            old, new = (self._facts(row.table, image) for image in (row.before, row.after))
            for name in diff(old, new):
                steps[paper][0][name] = old.get(name)
                steps[paper][1].setdefault(name, new.get(name))
        pairs = {paper: (patched({}, before), patched({}, after)) for paper, (before, after) in steps.items()}
        merged = self._store.papers.merged_since(pairs, self._done_at)
        tables = {row.table for row in rows}
        tables |= {"highlights"} if "attachments" in tables else set()
        present = self._records.load(pairs.keys() - merged.keys(), tables)
        changes = {paper: (facts, self._taken_back(*pairs[paper], facts)) for paper, facts in present.items()}
        self._records.store(changes)
        for paper, (old, new) in changes.items():
            if (key := description.key_in(new)) != description.key_in(old) and key != self._store.papers.one(paper).key:
                self._rekeyed.append(f"the key {key} is taken")
        own = self._records.own(set(merged.values()))
        self._put({uid: self._taken_back(*pairs[paper], own[uid]) for paper, uid in merged.items()})
        if any(pairs[paper][0] for paper in pairs.keys() - merged.keys() - present.keys()):
            self._left["removed paper"] = None

    @staticmethod
    def _facts(table: str, image: dict[str, Any]) -> Facts:
        if not image:
            return {}
        return description.facts_in_row(image) if table == "papers" else facts_in(_OWNED[table], image)

    def _remove_papers(self, rows: list[_Row]) -> None:
        """One that has taken another machine's uid is that machine's too, and stays."""
        uids = [row.after["uid"] for row in rows]
        self._revert_records([_Row(RECORDS, dict.fromkeys(uids), {uid: {} for uid in uids})])
        self._store.papers.forget_fingerprints(row.after["id"] for row in rows)

    def _revert_records(self, rows: list[_Row]) -> None:
        ((_, before, after),) = rows
        present, changes = self._records.own(before), dict[str, Facts | None]()
        added = (uid for uid in present if before[uid] is None)
        leaving = {uid for uid in added if not _has_work(diff(after[uid], present[uid]))}
        if joined := [uid for uid in leaving if links_in(after[uid]) and self._has_lent_words(uid)]:
            for uid in joined:  # or its words would stay in the paper that it was merged into
                self._unmerged(uid, present, {}, after[uid])
            present = self._records.own(before)
        for uid, old in before.items():
            if uid not in present:
                changes |= {uid: old} if after[uid] is None else {}
            elif uid in leaving:
                changes[uid] = None
            elif old is None:
                self._kept += 1
            elif after[uid] is not None:
                changes[uid] = self._taken_back(old, after[uid], self._unmerged(uid, present, old, after[uid]))
        self._put(changes)

    def _has_lent_words(self, uid: str) -> bool:
        """Whether another member's own text holds this record's, as it does once their joint note has been edited."""
        (group,) = self._records.groups([self._store.papers.identified(uid)]).values()
        others = group.split(uid).items() if uid in group.parents else ()
        return any(typed_texts(facts) != typed_texts(group.records[each]) for each, facts in others if each != uid)

    def _unmerged(self, uid: str, present: dict[str, Facts], before: Facts, after: Facts) -> Facts:
        """If the step merged this record into another, they are split first, so that it gets its words back."""
        if links_in(after).keys() - links_in(before).keys():
            (group,) = self._records.groups([self._store.papers.identified(uid)]).values()
            if group.parents.get(uid, ("",))[0] in links_in(after).keys() - links_in(before).keys():
                self._put(apart := group.split(uid))
                return apart[uid]
        return present[uid]

    def _revert_row(self, row: _Row) -> None:
        """For the rows that belong to no paper. Each column is a value."""
        store, (table, before, after) = self._store, row
        keys = store.column("SELECT name FROM pragma_table_info(?) WHERE pk", table)
        where, which = " AND ".join(f"{key} = ?" for key in keys), [(after or before)[key] for key in keys]
        present = next(named_rows(store.db, f"SELECT * FROM {table} WHERE {where}", *which), {})
        if table == "lists" and before and before["name"] != after.get("name"):
            before["name"] = store.list_records.free_name(before["name"], before["id"])
        if not after:
            sql = f"INSERT OR IGNORE INTO {table} ({', '.join(before)}) VALUES ({', '.join('?' * len(before))})"
            store.run(sql, *before.values())
            return
        changed = diff(after, before) if before else after
        same = {name: before.get(name) for name in changed if present.get(name) == after[name]}
        is_in_use = not before and table in _IN_USE and store.rows(_IN_USE[table], after["id"])
        has_moved_on = changed.keys() - same.keys() - ({"value"} if table == "follows" else set())  # a fetch's mark
        if (has_moved_on or is_in_use) and (before or present) and table in _NOUNS:
            self._left[_NOUNS[table]] = None
        if not (before or has_moved_on or is_in_use):
            store.run(f"DELETE FROM {table} WHERE {where}", *which)
        elif before and same:
            store.run(f"UPDATE OR IGNORE {table} SET {' = ?, '.join(same)} = ? WHERE {where}", *same.values(), *which)
