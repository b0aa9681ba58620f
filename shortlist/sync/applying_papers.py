"""Adding, changing and removing the papers of a batch."""

import os
from functools import cache

from shortlist.db.sync import received_edits
from shortlist.db.sync.synced_rows import SyncedRows
from shortlist.model import KeyChange, Paper
from shortlist.sync import identity
from shortlist.sync.batch import Batch
from shortlist.sync.document import Facts, kind_of
from shortlist.sync.paper_facts import (
    SETS,
    PaperFacts,
    columns_in,
    fingerprint_facts,
    fingerprints_in,
    key_in,
    paper_in,
    row_facts,
    rows_in,
)
from shortlist.sync.replica import Replica
from shortlist.sync.unique_names import Namespace, placeholder
from shortlist.text import keys
from shortlist.text.times import now

_PLAIN_KINDS = {"field", "corrected", "key", "status", "rating", "own", "fingerprints", *SETS}


def _aliases(facts: Facts) -> set[str]:
    return {alias for (alias,) in rows_in(facts, "key_aliases")}


class PaperWriter:
    def __init__(self, batch: Batch, facts: PaperFacts) -> None:
        self._batch, self._facts, self._store, self._report = batch, facts, batch.store, batch.report
        self._rows, self._papers = SyncedRows(batch.store), batch.store.papers
        self._before: dict[int, Facts] = {}  # of each paper that is written to; empty if it is new
        self._keys: dict[int, str] = {}  # that those have in the library
        self._import_of = cache(self._rows.received_import)

    def write(self) -> None:
        replicas = self._batch.of_kind("paper")
        # Removals first, and new papers last, so that those are matched against the library as it will be.
        for replica in sorted(replicas, key=lambda each: (each.document.is_kept, not each.stored.paper_id)):
            if replica.document.is_kept:
                self._write_one(replica)
            else:
                self._remove(replica)
        self._give_keys()
        self._give_aliases()
        self._report.added += sum(not before for before in self._before.values())
        for paper in self._papers.get(filter(self._may_deviate, self._batch.papers)):
            self._compare(paper)
        for replica in self._batch.of_kind("paper"):
            replica.save(self._batch.state)

    def _remove(self, replica: Replica) -> None:
        if replica.stored.id:
            gone = [paper.id] if (paper := self._batch.paper_of(replica)) else []
        else:
            gone = identity.untouched_copies(self._store, replica)
        for paper_id in gone:
            self._rows.remove_paper(paper_id)
        self._report.removed += len(gone)

    def _write_one(self, replica: Replica) -> None:
        batch, paper = self._batch, self._batch.paper_of(replica)
        batch.report_refused(replica, key_in(replica.facts) or "a paper")
        if not paper and not {"field/title", "corrected/title"} & replica.facts.keys():
            return
        if not paper and (paper := identity.match(self._store, replica, batch.of_paper)):
            replica = self._adopt(replica, paper)
        present = self._facts.read(paper) if paper else {}
        paper_id, wanted = paper.id if paper else self._add(replica), replica.wanted(present)
        batch.papers[paper_id] = replica
        self._keys |= {paper_id: paper.key} if paper else {}
        self._before.setdefault(paper_id, present)
        described = {name: value for name, value in wanted.items() if kind_of(name) in ("field", "corrected")}
        self._facts.write(paper_id, present or described, wanted)
        old_note = paper.note if paper else batch.former_notes.get(replica.stored.name)
        if old_note not in (None, wanted.get("note", "")):
            received_edits.record(self._store.db, paper_id, old_note or "", wanted.get("note", ""))

    def _adopt(self, replica: Replica, paper: Paper) -> Replica:
        """Let a paper that was imported here too be the document's. Returns its replica."""
        if ours := self._batch.of_paper(paper.id):
            self._batch.unite(ours, replica)
            return ours
        replica.stored.paper_id, replica.stored.uid = paper.id, self._papers.uids([paper.id])[0]
        identity.learn_from(replica, paper)
        own, theirs = self._facts.read(paper), replica.facts
        sources = {name: value for name, value in own.items() if kind_of(name) == "originals"}
        sources |= fingerprint_facts(fingerprints_in(own) | fingerprints_in(theirs))
        replica.write({name: value for name, value in sources.items() if name not in theirs})
        return replica

    def _add(self, replica: Replica) -> int:
        stored, key, (source, added_at) = replica.stored, key_in(replica.facts), replica.arrival
        uid, source = stored.uid or stored.name.removeprefix("paper/"), source or "sync"
        is_uid_taken, is_key_taken = self._rows.are_taken(uid, key)
        stored.uid = os.urandom(16).hex() if is_uid_taken else uid
        columns = columns_in(replica.facts) | {
            "key": key if key and not is_key_taken else placeholder(),
            "added_at": added_at or now(),
            "import_id": self._import_of(source),
        }
        stored.paper_id = self._rows.add_paper(stored.paper_id, stored.uid, columns)
        self._keys[stored.paper_id] = str(columns["key"])
        return stored.paper_id

    def _precedence(self, paper_id: int) -> tuple[object, ...]:
        """Who gets a key: a paper that was given it by hand, then the one added first, and last an untouched one."""
        if replica := self._batch.of_paper(paper_id):
            return "corrected/key" not in replica.facts, replica.arrival[1], replica.names
        return 2, paper_id

    def _give_keys(self) -> None:
        batch, papers, wanted = self._batch, self._papers, {}
        for paper_id, replica in batch.papers.items():
            key = key_in(replica.facts)
            if key and (others := replica.document.marks("key").keys() - {key}):  # each may have been cited
                aliases = [(other,) for other in others if not identity.are_variants(key, other)]
                replica.write({f"key/{key}": replica.facts[f"key/{key}"]} | row_facts("key_aliases", aliases))
            if not key:  # two machines have each given up the other's choice
                paper = paper_in(replica.facts)
                key = key_in(self._before[paper_id]) or keys.suggested_key(paper.title, paper.authors, paper.year)
                replica.write({} if "key" in map(kind_of, replica.refused) else {f"key/{key}": 0})
            if key != self._keys[paper_id]:
                wanted[paper_id] = key
        namespace = Namespace(
            lambda key: next(iter(papers.having("key", [key]).values()), None),
            lambda paper_id, key: papers.update(paper_id, {"key": key}),
            self._precedence,
            lambda key: (each for each in keys.variants(key) if not papers.key_is_taken(each)),
        )
        for paper_id, (lost, key) in namespace.assign(wanted).items():
            if loser := batch.of_paper(paper_id):
                self._before.setdefault(paper_id, {f"key/{lost}": 0})
                self._decide(paper_id, loser, {f"key/{key}": 0})
            if not self._before.get(paper_id):  # else `_compare` tells
                self._report.keys.append(KeyChange(lost, key, is_alias=False))

    def _decide(self, paper_id: int, replica: Replica, changes: Facts) -> None:
        """Write how a dispute has been settled, so that it is settled everywhere."""
        self._before.setdefault(paper_id, self._facts.read(self._papers.one(paper_id)))
        replica.write(changes)
        self._batch.papers[paper_id] = replica
        self._batch.mark_changed(replica)

    def _give_aliases(self) -> None:
        """An alias gives way to a key, and to the alias of a paper with precedence."""
        batch, aliases = self._batch, self._store.aliases
        wanted = {paper_id: _aliases(replica.facts) for paper_id, replica in batch.papers.items()}

        def give_up(paper_id: int, alias: str) -> None:
            if replica := batch.of_paper(paper_id):
                self._decide(paper_id, replica, dict.fromkeys(row_facts("key_aliases", [(alias,)])))

        for paper_id, names in wanted.items():  # first, since one may be moving to another paper
            if self._before[paper_id] and (gone := _aliases(self._before[paper_id]) - names):
                aliases.remove(gone)
        for paper_id, alias in aliases.that_are_keys():
            give_up(paper_id, alias)
            aliases.remove([alias])
        for paper_id, alias in [(paper_id, alias) for paper_id, names in wanted.items() for alias in names]:
            if not aliases.add(paper_id, alias):
                holder = self._papers.with_keys([alias])[alias]
                if alias in aliases.of(holder) and self._precedence(paper_id) < self._precedence(holder):
                    give_up(holder, alias)
                    aliases.remove([alias])
                    aliases.add(paper_id, alias)
                elif batch.of_paper(holder):  # an untouched paper's key is in the way on this machine alone
                    give_up(paper_id, alias)

    def _may_deviate(self, paper_id: int) -> bool:
        """False for a new paper with only facts that are stored as they come, which need not be read back."""
        replica = self._batch.papers[paper_id]
        is_plain = _PLAIN_KINDS.issuperset(map(kind_of, replica.facts))
        return bool(self._before[paper_id] or replica.stored.deviations or not is_plain or not key_in(replica.facts))

    def _compare(self, paper: Paper) -> None:
        report, replica, before = self._report, self._batch.papers[paper.id], self._before[paper.id]
        replica.compare(present := self._facts.read(paper))
        report.changed += bool(before) and before != present
        if (old := key_in(before)) not in ("", paper.key) and self._papers.with_keys([old]).get(old) != paper.id:
            report.keys.append(KeyChange(old, paper.key, is_alias=False))
        if replica.document.has_collision and not replica.stored.has_collision:
            report.collisions.append(paper.id)
