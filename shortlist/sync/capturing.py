"""Writing into the documents what has changed in this library since they were last compared."""

import os
from collections.abc import Sequence
from hashlib import blake2b
from itertools import count

from shortlist.db.store import Store
from shortlist.db.sync.state import Pending, StoredDocument
from shortlist.db.sync.synced_rows import SyncedRows
from shortlist.importers.fingerprints import is_whole
from shortlist.model import Paper
from shortlist.sync import library_facts, orders
from shortlist.sync.document import Document, Facts
from shortlist.sync.paper_facts import PaperFacts, fingerprint_facts
from shortlist.sync.replica import Replica
from shortlist.text.folding import label


def list_facts(name: str, description: str) -> Facts:
    return {"title": name} | ({"description": description} if description else {})


class Capturer:
    """Its methods run inside a transaction."""

    def __init__(self, store: Store, facts: PaperFacts, machine: str) -> None:
        self._store, self._facts, self._machine = store, facts, machine
        self._state, self._papers = store.sync, store.papers
        self.deviating: list[str] = []  # the changed documents that say more than their rows, which may now follow

    def replica(self, name: str) -> Replica:
        return Replica.load(self._state.named(name) or StoredDocument(name))

    def capture(self, most: int = -1, *, everything: bool = False) -> int:
        """Capture up to `most` pending papers, untouched ones too if `everything`. Returns how many still wait."""
        pending = self._state.pending(most)
        if pending:
            self._name_lists()
        self._facts.list_names = self._state.list_names()
        self._capture_papers(pending, everything)
        self._state.clear_pending(each.paper_id for each in pending)
        if waiting := self._state.count_pending():
            self._state.add_pending([0])
            return waiting
        if pending:
            self._capture_lists()
            if orders.has_changed(self._store, self._state.named("queue") or StoredDocument("queue")):
                orders.capture(self._store, queue := self.replica("queue"))
                queue.save(self._state)
        if (library := self.replica("library")).capture(library_facts.read(self._store)):
            library.save(self._state)
        return 0

    def _capture_papers(self, pending: Sequence[Pending], everything: bool) -> None:
        ids = [each.paper_id for each in pending]
        papers = {paper.id: paper for paper in self._papers.get(ids)}
        travelling = set(papers if everything else self._state.touched(ids))
        for each in pending:
            stored, paper = self._state.of_paper(each.paper_id), papers.get(each.paper_id)
            if paper and (stored or paper.id in travelling):
                replica = Replica.load(stored) if stored else self._new(paper.id, self._papers.uids([paper.id])[0])
                self._capture_paper(replica, paper)
            elif stored:
                (replica := Replica.load(stored)).document.discard()
            elif not paper and each.uid and each.was_picked_out:  # the others may hold it, untouched too
                replica = self._new(each.paper_id, each.uid)
                replica.write(fingerprint_facts(filter(is_whole, each.fingerprints)))
            else:
                continue
            replica.save(self._state)

    def _new(self, paper_id: int, uid: str) -> Replica:
        name = f"paper/{uid}"
        if self._state.named(name) or not uid.isalnum():  # undo has brought back a paper that became one with another
            name = f"paper/{os.urandom(16).hex()}"
        replica = Replica(StoredDocument(name, paper_id, uid=uid), Document())
        replica.write({f"name/{name}": True, f"maker/{self._machine}": True})
        return replica

    def _capture_paper(self, replica: Replica, paper: Paper) -> None:
        changes = replica.capture(self._facts.read(paper))
        self._facts.note_digests(paper.id, changes)
        if changes and replica.stored.deviations:
            self.deviating.append(replica.stored.name)
        if not replica.document.marks("arrival"):
            replica.write({"arrival/": [str(paper.source or ""), paper.added_at]})
        if changes.get("note") or not replica.document.is_kept:  # a new note outlives a removal that has not seen it
            replica.document.keep()

    def _name_lists(self) -> None:
        """Give each new list a document, named after it so that two machines which make one list agree."""
        lists, named = SyncedRows(self._store).lists(), self._state.list_names()
        for list_id in sorted(lists.keys() - named.keys()):
            stem = blake2b(label(lists[list_id][0]).encode(), digest_size=8).hexdigest()
            for name in (f"list/{stem}-{number}" for number in count()):
                if (stored := self._state.named(name) or StoredDocument(name)).list_id not in lists:
                    stored.list_id = list_id
                    self._state.save(stored)
                    break

    def _capture_lists(self) -> None:
        lists = SyncedRows(self._store).lists()
        for stored in self._state.of_lists():
            replica = Replica.load(stored)
            if described := lists.get(stored.list_id or 0):
                changes, gained = replica.capture(list_facts(*described)), orders.capture(self._store, replica)
                if not replica.document.is_kept:  # it is back, and other machines' entries may be waiting for it
                    self.deviating += self._state.deviating()
                if gained or changes.get("description") or not replica.document.is_kept:
                    replica.document.keep()
            else:
                replica.document.discard()
                stored.sequence = []
            if replica.document.is_written:
                replica.save(self._state)
