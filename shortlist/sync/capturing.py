"""Writing into the documents what has changed in this library since they were last compared."""

import json
from collections.abc import Iterable, Iterator, Sequence
from hashlib import blake2b
from itertools import count

from shortlist.db.engine.changes import Checkpoint
from shortlist.db.records import library_record
from shortlist.db.store import Store
from shortlist.record.groups import Group
from shortlist.record.registry import TABLE_OF, Facts, is_work
from shortlist.sync.replica import PAPER, Replica, Replicas
from shortlist.sync.roots import Roots
from shortlist.text.language.folding import label

CHECKPOINT = "sync checkpoint"  # a setting: how far into the change log all has been captured


def _lists_worked_on(changes: Facts) -> set[str]:
    named = (name.partition("/") for name, value in changes.items() if is_work(name, value))
    return {key for kind, _, key in named if kind in TABLE_OF and TABLE_OF[kind].name == "list_entries"}


def _origin(list_facts: Facts) -> str:
    return str(json.loads(list_facts.get("collection", "{}")).get("origin", ""))


class Capturer:
    """Its methods run inside a transaction."""

    def __init__(self, store: Store, roots: Roots, maker: str) -> None:
        self._store, self._roots, self._maker = store, roots, maker
        self.has_revived_a_list = False  # other machines' entries may be waiting for it
        self.arriving: dict[str, Facts] = {}  # the lists in the folder's new files; a deleted one has no facts

    def pending(self) -> tuple[Checkpoint, list[int]]:
        """The end of the change log, and the papers that may have something to send."""
        store, seen = self._store, self._store.settings.get(CHECKPOINT)
        latest, ids = store.changes.since(seen and Checkpoint(*seen), text_only=False)
        return latest, sorted({0, *store.records.worked_on(), *store.sync.names_of().values()}) if ids is None else ids

    def reach(self, checkpoint: Checkpoint) -> None:
        self._store.settings.set(CHECKPOINT, checkpoint)

    def capture_all(self) -> None:
        latest, ids = self.pending()
        self.capture(ids)
        self.reach(latest)

    def capture(self, ids: Sequence[int], *, everything: bool = False) -> None:
        """Capture the library's own record, and these papers and the lists. Untouched papers only with `everything`."""
        store, replicas = self._store, Replicas(self._store)
        self._capture(library := replicas.one("library"), library_record.load(store))
        replicas.save([library] if library.is_written else [])
        if not ids:
            return
        lists = self._capture_lists(replicas)
        documents = store.sync.names_of(ids)
        travelling = set(
            ids
            if everything
            else [*documents.values(), *store.sync.having_travelled(ids), *store.records.worked_on(ids)]
        )
        self._roots.name_files(store, travelling)
        groups = store.records.groups(travelling)
        members = [PAPER + uid for group in groups.values() for uid in group.records]
        loaded = replicas.load([*members, *documents])
        worked_on = {name for paper, group in groups.items() for name in self._capture_paper(replicas, paper, group)}
        for name in worked_on & lists.keys():  # a list that is in use outlives a deletion which has not seen that
            lists[name].write({}, keep=True)
        gone = self._capture_removals(replicas, (name for name in loaded.keys() - set(members)), set(ids) - travelling)
        replicas.save(
            [*(replicas[name] for name in members), *gone, *(each for each in lists.values() if each.is_written)]
        )

    @staticmethod
    def _capture(replica: Replica, present: Facts, *, keep: bool = False) -> None:
        replica.write(replica.changes(present), keep=keep or not replica.history.is_kept or None)
        replica.compare(present)

    def _capture_paper(self, replicas: Replicas, paper_id: int, group: Group) -> set[str]:
        """Work on any member keeps them all. Returns the lists on which the paper has new work."""
        records = {PAPER + uid: replicas.outward(facts) for uid, facts in group.records.items()}
        changes = {name: replicas[name].changes(facts) for name, facts in records.items()}
        has_work = any(is_work(*fact) for each in changes.values() for fact in each.items())
        for name, facts in records.items():
            replica = replicas[name]
            made = {} if replica.history.versions else {f"maker/{self._maker}": True}
            replica.write(changes[name] | made, keep=has_work or not replica.history.is_kept or None)
            replica.compare(facts)
            replica.stored.paper_id = paper_id
        return set().union(*map(_lists_worked_on, changes.values()))

    def _capture_removals(self, replicas: Replicas, names: Iterable[str], untouched: set[int]) -> list[Replica]:
        uids = [name.removeprefix(PAPER) for name in names]
        elsewhere = self._store.papers.with_uids(uids)  # a split has given them another paper
        gone = [replicas[PAPER + uid] for uid in uids if uid not in elsewhere]
        for replica in gone:
            replica.write({}, keep=False)
            replica.stored.paper_id, replica.stored.deviations = None, {}
        for uid, fingerprints in self._store.sync.picked_out(untouched).items():  # others may hold it, untouched too
            if not (replica := replicas.one(PAPER + uid)).history.versions:
                replica.write({f"fingerprint/{each}": True for each in fingerprints}, keep=False)
                gone.append(replica)
        return gone

    def _names_for(self, facts: Facts, *, is_renamed: bool) -> Iterator[str]:
        """For a new list's document. Two machines that make one list agree, unless the other's has moved on."""
        title, origin = label(facts["title"]), _origin(facts)
        yield from (name for name, theirs in sorted(self.arriving.items()) if origin and _origin(theirs) == origin)
        stem = blake2b(title.encode(), digest_size=8).hexdigest()
        for name in (f"list/{stem}-{self._maker if is_renamed else ''}{number}" for number in count()):
            if label(self.arriving.get(name, facts).get("title", "")) == title:
                yield name

    def _capture_lists(self, replicas: Replicas) -> dict[str, Replica]:
        """Returns the lists that are here."""
        records, renamed = self._store.list_records.all(), self._store.list_records.renamed()
        for list_id in sorted(records.keys() - set(map(int, replicas.list_names))):
            for name in self._names_for(records[list_id], is_renamed=list_id in renamed):
                if (stored := replicas.one(name).stored).list_id not in records:
                    replicas.list_names.pop(str(stored.list_id), None)
                    stored.list_id, replicas.list_names[str(list_id)], replicas[name].is_written = list_id, name, True
                    break
        lists = replicas.load(replicas.list_names.values())
        for replica in lists.values():
            if facts := records.get(replica.stored.list_id or 0):
                self.has_revived_a_list |= not replica.history.is_kept
                self._capture(
                    replica, facts, keep=any(map(replica.changes(facts).get, ("description", "query", "sources")))
                )
            else:
                replica.write({}, keep=False)
        replicas.save([each for each in lists.values() if each.is_written])
        return {name: each for name, each in lists.items() if each.history.is_kept}
