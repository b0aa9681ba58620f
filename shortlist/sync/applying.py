"""Making the library's rows say what some documents say."""

from collections.abc import Iterable, Mapping
from functools import cache

from shortlist.db.records import library_record
from shortlist.db.store import Store
from shortlist.model import Skipped
from shortlist.record.description import key_in
from shortlist.record.groups import Group, grouped
from shortlist.record.history import History
from shortlist.record.registry import Facts, of_field
from shortlist.sync import identity
from shortlist.sync.keys import KeyWatch
from shortlist.sync.replica import PAPER, Replica, Replicas
from shortlist.sync.report import SyncReport
from shortlist.sync.roots import Roots
from shortlist.text.display import one_line, shortened
from shortlist.text.language.folding import label

DAMAGED = "it is damaged, or past a limit"


class Batch:
    """Documents that came together. It runs inside one transaction, in which all changes here have been captured."""

    def __init__(self, store: Store, roots: Roots, report: SyncReport) -> None:
        self._store, self._roots, self._report, self._replicas = store, roots, report, Replicas(store)
        self._changed: dict[str, Replica] = {}
        self.unsent: list[int] = []  # papers with a member that has no document yet
        self._old_order = cache(self._read_old_order)

    def take_in(self, file: str, documents: list[tuple[str, History, bytes]]) -> None:
        """Join a file's documents with this library's."""
        self._replicas.load(name for name, _, _ in documents)
        for name, theirs, state in documents:
            ours = self._replicas[name]
            has_all = theirs.versions.keys() >= ours.history.versions.keys()
            if theirs.versions.keys() <= ours.history.versions.keys():
                if has_all and (ours.stored.file or "") < file:  # every machine relies on the same, later file
                    ours.stored.file = file
                    self._store.sync.mark_sent([ours.stored], file)
                continue
            if refused := theirs.refused - ours.history.refused:
                what = shortened(
                    one_line(", ".join(sorted({n.removeprefix("field/").partition("/")[0] for n in refused}))), 60
                )
                self._report.skipped.append(
                    Skipped(file, f"the {what} of {key_in(theirs.facts) or 'an entry'}", DAMAGED)
                )
            if has_all:
                ours.history, ours.stored.state, ours.stored.file = theirs, state, file
            else:
                ours.history.join(theirs.versions)
            ours.is_written, self._changed[name] = not has_all, ours

    def revisit(self, names: Iterable[str]) -> None:
        """Let the rows follow some documents again, because more of that may be possible now."""
        self._changed |= self._replicas.load(names)

    def _of_kind(self, start: str) -> dict[str, Replica]:
        return {name.removeprefix(start): each for name, each in self._changed.items() if name.startswith(start)}

    def apply(self) -> KeyWatch:
        """Returns what settles the keys, which is a change made here."""
        self._apply_lists()
        self._apply_library()
        if self._of_kind("order/"):
            self.revisit(self._store.sync.waiting())
        keys = self._apply_papers()
        self._replicas.save(self._changed.values())
        return keys

    def _apply_lists(self) -> None:
        store, replicas, lists = self._store, self._replicas, self._of_kind("list/")
        if not lists:
            return
        before, start = store.list_records.all(), store.changes.latest(text_only=False)
        for replica in lists.values():
            if replica.stored.list_id in before and not replica.history.is_kept:
                store.list_records.delete(replica.stored.list_id or 0)
        known = replicas.load([*replicas.list_names.values(), *(each.stored.name for each in lists.values())])
        ranked = [each for _, each in sorted(known.items()) if each.history.is_kept and "title" in each.facts]
        for replica in ranked:  # all let go of their names first, since two may be exchanging them
            stored = replica.stored
            stored.list_id = store.list_records.put(stored.list_id, replica.facts | {"title": f"\t{stored.name}"})
            replicas.list_names[str(stored.list_id)] = stored.name
        # Where two want one name, every machine gives it to the same one.
        first = {label(each.facts["title"]): each for each in reversed(ranked)}
        for replica in sorted(ranked, key=lambda each: first[label(each.facts["title"])] is not each):
            store.list_records.put(replica.stored.list_id, replica.facts)
        after = store.list_records.all()
        for replica in ranked:
            replica.compare(after[replica.stored.list_id or 0])
            self._changed[replica.stored.name] = replica
        self._report.others_changed += sum(before.get(each) != after.get(each) for each in before | after)
        if after.keys() - before.keys():  # their entries may have come first
            self.revisit(store.sync.waiting())
        self.revisit(
            store.sync.names_of(store.changes.since(start, text_only=False)[1] or ())
        )  # those of a deleted list

    def _apply_library(self) -> None:
        if replica := self._changed.get("library"):
            present = library_record.load(self._store)
            library_record.store_changes(self._store, present, self._replicas.inward(replica.facts, present))
            replica.compare(after := library_record.load(self._store))
            self._report.others_changed += after != present
            for name, (old, new) in of_field(after, "venue_names").items():  # papers that travel bring their own venue
                if f"venue_names/{name}" not in present or present[f"venue_names/{name}"][1] != new:
                    self._store.venues.rename_unsynced(old, new)

    def _read_old_order(self, name: str) -> dict[str, int]:
        uids = self._replicas.one(f"order/{name}").facts.get("order_1", ("", []))[1]
        return {uid: place for place, uid in reversed(list(enumerate(uids, 1)))}

    def _with_old_places(self, uid: str, replica: Replica) -> Facts:
        """Format 1 kept the order of the queue and of each list in a document of its own."""
        facts = replica.facts
        uids = [uid, *(name.removeprefix(PAPER) for name in of_field(replica.history.facts, "name"))]
        orders = {"queue": "queue"} | {f"place/{name}": name for name in of_field(facts, "entry")}
        for fact, name in orders.items():
            if fact not in facts and (places := list(filter(None, map(self._old_order(name).get, uids)))):
                facts[fact] = min(places)
        return facts

    def _finish_splits(self, groups: Iterable[Group]) -> None:
        """A split made elsewhere could not take a member's words out of an edit that it had not seen."""
        for group in (each for each in groups if each.parents):
            documents = self._replicas.load(PAPER + uid for uid in group.records)
            records = {n.removeprefix(PAPER): each.facts for n, each in documents.items() if each.history.is_kept}
            roots = {uid: each.root for each in grouped(records) for uid in each.records}
            for child, (parent, _) in group.parents.items():
                is_split = child in roots and parent in roots and roots[child] != roots[parent]
                if is_split and (changes := group.given_back(child, documents[PAPER + parent].facts)):
                    documents[PAPER + parent].write(changes)
                    self.revisit([PAPER + parent])

    def _apply_papers(self) -> KeyWatch:
        store, replicas, report = self._store, self._replicas, self._report
        arrived = self._of_kind(PAPER)
        report.removed += identity.settle(store, replicas, arrived)
        before = store.records.groups(set(store.papers.with_uids(arrived).values()))
        self._finish_splits(before.values())
        arrived = self._of_kind(PAPER)
        present = {uid: facts for group in before.values() for uid, facts in group.records.items()}
        wanted = dict[str, Facts | None]()
        for uid, replica in arrived.items():
            if replica.history.is_kept and ("field/title" in replica.history.facts or uid in present):
                facts = replicas.inward(self._with_old_places(uid, replica), present.get(uid, {}))
                wanted[uid] = self._roots.placed(facts, present.get(uid, {}))
            elif uid in present:
                wanted[uid] = None
        keys = KeyWatch(store, [*present.values(), *filter(None, wanted.values())])
        start = store.changes.latest(text_only=False)
        keys.clashes = store.records.put(wanted)
        ids = {*(store.changes.since(start, text_only=False)[1] or ()), *store.papers.with_uids(arrived).values()}
        self._compare(arrived, before, store.records.groups(ids))
        return keys

    def _compare(self, arrived: Mapping[str, Replica], before: Mapping[int, Group], after: Mapping[int, Group]) -> None:
        report, replicas = self._report, self._replicas
        owners = {PAPER + uid: paper for paper, group in after.items() for uid in group.records}
        self.revisit(owners)
        self.unsent = [paper for name, paper in owners.items() if name not in self._changed]
        for name, replica in self._of_kind(PAPER).items():
            paper, was_here = owners.get(PAPER + name), replica.stored.paper_id
            replica.stored.paper_id, replica.stored.deviations = paper, {}
            if paper:
                replica.compare(replicas.outward(after[paper].records[name]))
                if (
                    replica.history.has_collision
                    and not replica.stored.has_collision
                    and paper not in report.collisions
                ):
                    report.collisions.append(paper)
            report.removed += bool(was_here and not paper and was_here in before and before[was_here].root == name)
        for paper, group in after.items():
            if paper in before:
                report.changed += before[paper].shown() != group.shown()
            elif group.records.keys() <= arrived.keys():
                report.added += 1
