"""Papers as whole records: loading them, changing them, and adding, merging, splitting and removing them."""

import json
import os
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from shortlist.db.engine.connection import explained
from shortlist.db.engine.transactions import AMONG, Repository, id_list
from shortlist.db.records import rows
from shortlist.db.records.rows import AT_A_TIME
from shortlist.db.records.undo import undo
from shortlist.db.tables.orphaned_notes import OrphanedNotes
from shortlist.errors import ShortlistError
from shortlist.record import description
from shortlist.record.groups import Group, grouped, links_in
from shortlist.record.merge import diff, patched, tidied
from shortlist.record.registry import TABLES, Facts, typed_texts, with_lists
from shortlist.text.display import counted
from shortlist.text.metadata.dates import now


@dataclass(frozen=True, slots=True)
class Merge:
    """A record that became part of a paper."""

    id: int
    paper_id: int
    title: str  # this and `where` are that record's own
    where: str
    source: str
    merged_at: str


class Records(Repository):
    """The methods that write run inside a transaction, unless they are a step to undo by themselves.

    A merged paper's rows hold what the user sees. `members` has its members' own records as they last were, with what
    the rows held then, so whatever has changed in the rows since is an edit of the merged paper.
    """

    @cached_property
    def orphans(self) -> OrphanedNotes:
        return OrphanedNotes(self._store)

    def step(self, *, back: bool) -> str | None:
        """Undo the last step, or redo the first undone one. Returns its label with what was left, or None."""
        self._store.back_up_daily()
        with self._store.transaction():
            return undo(self._store, back=back)

    def load(self, ids: Iterable[int], tables: Collection[str] | None = None) -> dict[int, Facts]:
        """Each paper's record as the user sees it, or the part of it that some tables hold."""
        with explained(self._store.path):
            return dict(rows.load(self._store.db, ids, tables))

    def store(self, changes: Mapping[int, tuple[Facts, Facts]]) -> None:
        """Change papers from what `load` gave to new records."""
        rows.store(self._store.db, changes)

    def edit(self, paper_id: int, change: Callable[[Facts], Facts]) -> None:
        self.store({paper: (facts, change(facts)) for paper, facts in self.load([paper_id]).items()})

    def groups(self, ids: Iterable[int]) -> dict[int, Group]:
        """Each paper with its members' own records."""
        return self._groups(self.load(ids))

    def _groups(self, shown: Mapping[int, Facts]) -> dict[int, Group]:
        members, before = defaultdict[int, dict[str, Facts]](dict), dict[int, Facts]()
        sql = f"SELECT paper_id, uid, record, shown FROM members WHERE paper_id {AMONG} ORDER BY id"
        for paper, uid, record, was_shown in self._store.rows(sql, id_list(shown)):
            members[paper][uid] = json.loads(record)
            before |= {paper: json.loads(was_shown)} if was_shown else {}
        return {
            paper: grouped(members[paper])[0].edited(diff(before[paper], shown[paper]))
            if paper in before
            else Group(uid, {uid: shown[paper]}, {})
            for paper, uid in self._store.rows(f"SELECT id, uid FROM papers WHERE id {AMONG}", id_list(shown))
        }

    def own(self, uids: Collection[str]) -> dict[str, Facts]:
        """The own record of each of these that is in the library."""
        groups = self.groups(set(self._store.papers.with_uids(uids).values())).values()
        return {uid: facts for group in groups for uid, facts in group.records.items() if uid in uids}

    def _linked(self, changes: Mapping[str, Facts | None]) -> tuple[dict[int, Facts], dict[int, Group]]:
        """The papers that these records are part of, or are linked to in either direction."""
        shown, groups, asked = dict[int, Facts](), dict[int, Group](), set[str]()
        records = {uid: facts or {} for uid, facts in changes.items()}
        while uids := {*records, *(into for facts in records.values() for into in links_in(facts))} - asked:
            asked |= uids
            linking = self._store.column(
                f"SELECT paper_id FROM merge_links WHERE into_uid {AMONG}", json.dumps([*uids])
            )
            loaded = self.load({*self._store.papers.with_uids(uids).values(), *linking} - shown.keys())
            found = self._groups(loaded)
            shown, groups = shown | loaded, groups | found
            records = {uid: facts for group in found.values() for uid, facts in group.records.items()}
        return shown, groups

    def put(self, changes: Mapping[str, Facts | None]) -> dict[int, str]:
        """Give these uids these own records, or remove them with None, and let the papers follow their links.

        Returns each paper whose key another paper has, with that key.
        """
        store, (shown, groups) = self._store, self._linked(changes)
        before = {uid: facts for group in groups.values() for uid, facts in group.records.items()}
        changes = {uid: facts for uid, facts in changes.items() if facts != before.get(uid)}
        store.journal.note_records({uid: before.get(uid) for uid in changes}, changes)
        after = grouped(records := patched(before, changes))
        with store.journal.paused():
            ids = self._clear(groups, after, records)
            stored = {}
            for group in after:
                facts = group.shown()
                paper, held = (
                    (ids[group.root], shown[ids[group.root]]) if group.root in ids else self._add(group.root, facts)
                )
                ids[group.root], stored[paper] = paper, (held, facts)
            self.store(stored)
            self._keep_members({ids[group.root]: group for group in after}, groups)
            store.orphans.drop_recovered(records)
        keys = store.rows(f"SELECT id, key FROM papers WHERE id {AMONG}", id_list(stored))
        return {paper: key for paper, has in keys if (key := description.key_in(stored[paper][1])) not in ("", has)}

    def _clear(self, before: Mapping[int, Group], after: list[Group], records: Mapping[str, Facts]) -> dict[str, int]:
        """Delete the rows of the papers that are removed or merged away. Returns the id of each root that has one."""
        store, ids = self._store, {group.root: paper for paper, group in before.items()}
        for group in before.values():
            for removed in grouped({uid: facts for uid, facts in group.records.items() if uid not in records}):
                store.orphans.keep(removed, typed_texts(removed.shown()))
        for group in after:  # a paper keeps its id when its record joins one that is new here
            heirs = [uid for uid in group.parents if uid in ids]
            if heirs and group.root not in ids and not store.papers.former_id(group.root):
                ids[group.root] = ids.pop(heirs[0])
                store.papers.change_uid(ids[group.root], group.root)
        roots = {group.root for group in after}
        if gone := {uid: paper for uid, paper in ids.items() if uid not in roots}:
            newest = store.value("SELECT coalesce(max(id), 0) FROM orphaned_notes")
            store.run(f"DELETE FROM papers WHERE id {AMONG}", id_list(gone.values()))
            merged = json.dumps([uid for uid in gone if uid in records])
            store.run(f"DELETE FROM orphaned_notes WHERE id > ? AND uid {AMONG}", newest, merged)
            store.run(f"UPDATE former_papers SET fingerprints = NULL WHERE uid {AMONG}", merged)
        return {uid: paper for uid, paper in ids.items() if uid in roots}

    def _add(self, uid: str, facts: Facts) -> tuple[int, Facts]:
        """A paper that comes back takes the id that it had, and so has its note's earlier versions."""
        store = self._store
        if former := store.papers.former_id(uid):
            store.run("DELETE FROM former_papers WHERE uid = ?", uid)
            store.run("DELETE FROM origins WHERE paper_id = ?", former)
        came_with = store.imports.existing(facts.get("import")) or store.imports.received(facts.get("source", "sync"))
        return rows.add(store.db, former, uid, facts, came_with)

    def _keep_members(self, groups: Mapping[int, Group], before: Mapping[int, Group]) -> None:
        merged = {paper: group for paper, group in groups.items() if group.parents}
        staying = {uid for group in merged.values() for uid in group.records}
        leaving = [uid for group in before.values() if group.parents for uid in group.records if uid not in staying]
        self._store.run(f"DELETE FROM members WHERE uid {AMONG}", json.dumps(leaving))
        for paper, shown in self.load(merged).items():
            group = merged[paper]
            self._store.run_many(
                """INSERT INTO members (paper_id, uid, record, shown) VALUES (?, ?, ?, ?) ON CONFLICT (uid)
                DO UPDATE SET paper_id = excluded.paper_id, record = excluded.record, shown = excluded.shown""",
                (
                    (paper, uid, json.dumps(group.records[uid]), json.dumps(shown) if uid == group.root else None)
                    for uid in (*group.parents, group.root)
                ),
            )

    def take_members(
        self, paper_id: int, root: str, members: Mapping[str, Facts], list_key: Callable[[str], str | None]
    ) -> None:
        """Give a paper that has just been imported the members that it had in another library, under new uids."""
        uids = {uid: os.urandom(16).hex() for uid in members} | {root: self._store.papers.uids([paper_id])[0]}
        records, shown = {}, self.load([paper_id])[paper_id]
        places = {name: value for name, value in shown.items() if name == "queue" or name.startswith("place/")}
        for uid, facts in members.items():
            links = {f"merged_into/{uids[into]}": at or True for into, at in links_in(facts).items() if into in uids}
            kept = {name: value for name, value in facts.items() if not name.startswith(("seen/", "merged_into/"))}
            records[uids[uid]] = tidied(with_lists(kept, list_key) | links | places)
        for group in grouped(records):
            if group.root == uids[root]:
                self.put(group.edited(diff(group.shown(), shown)).records)

    def remove(self, ids: Iterable[int], *, are_picked_out: bool = True) -> int:
        """Remove papers, as a step. Of a whole import, only the papers that have travelled go from other machines."""
        ids = list(ids)
        with self._store.action(f"remove {counted(len(ids))}"):
            waiting = iter(self._store.papers.require(ids))
            while some := list(islice(waiting, AT_A_TIME)):
                self._store.aliases.remove_keys_of(some)
                self.put({uid: None for group in self.groups(some).values() for uid in group.records})
                if not are_picked_out:
                    self._store.papers.forget_fingerprints(some)
        return len(set(ids))

    def merge(self, keep: int, drop: int) -> None:
        """Note that two papers are one, as a step."""
        if keep == drop:
            raise ShortlistError("A paper cannot be merged with itself. Name two papers.")
        with self._store.action("merge two papers"):
            groups = self.groups(self._store.papers.require([keep, drop]))
            dropped = groups[drop]
            self.put({dropped.root: {**dropped.records[dropped.root], f"merged_into/{groups[keep].root}": now()}})
            self._store.notes.refuse_if_long(keep, "The two notes together would be too long. Shorten one first.")

    def split(self, merge_id: int) -> int:
        """Make a member a paper of its own again, as a step. Returns that paper's id."""
        with self._store.action("take a merge apart"):
            sql = "SELECT paper_id, uid FROM members WHERE id = ? AND shown IS NULL"
            for paper, uid in self._store.rows(sql, min(merge_id, 2**63 - 1)):
                self.put(self.groups([paper])[paper].split(uid))
                self._store.imports.mark_distinct(paper, freed := self._store.papers.identified(uid))
                return freed
        raise ShortlistError(f"There is no merge {merge_id}. `shortlist duplicates merged` lists them.")

    def merges(self, paper_id: int | None = None) -> list[Merge]:
        """Those of one paper or of all, newest first, less the copies of a paper that sync has found to be one."""
        which = "? IS NULL" if paper_id is None else "paper_id = ?"
        sql = f"""SELECT members.id, paper_id, record, joined_at, title FROM members JOIN papers ON papers.id = paper_id
            WHERE shown IS NULL AND {which} ORDER BY members.id DESC"""
        found = []
        for number, paper, record, joined_at, title in self._store.rows(sql, paper_id):
            own, at = description.paper_in(facts := json.loads(record)), max(links_in(facts).values(), default="")
            if at or own.title != title:
                found.append(Merge(number, paper, own.title, own.where, own.source or "", at or joined_at))
        return found

    def worked_on(self, ids: Iterable[int] | None = None) -> list[int]:
        """Those of some papers, or of all, that travel: the user's, and those that they turned down or told apart."""
        among = "NOT NULL" if ids is None else AMONG.replace("?", "?1")
        tables = [t.name for t in TABLES if t.name != "states" and any(field.is_work for field in t.fields)]
        queries = [
            *(f"SELECT paper_id FROM {table} WHERE paper_id {among}" for table in tables),
            f"SELECT paper_id FROM states WHERE paper_id {among} AND (status != 'new' OR rating OR own)",
            f"SELECT id FROM papers WHERE id {among} AND (corrected_at != '{{}}' OR import_id IS NULL)",
            f"SELECT id FROM distinct_pairs d JOIN papers p ON p.uid IN (d.uid, d.other_uid) WHERE id {among}",
        ]
        return self._store.column(" UNION ".join(queries), *([] if ids is None else [id_list(ids)]))
