"""Other machines' documents that came together, each merged with its replica. The rows follow in applying.py."""

from collections.abc import Iterable

from shortlist.db.store import Store
from shortlist.db.sync.state import StoredDocument
from shortlist.db.sync.synced_rows import SyncedRows
from shortlist.model import Paper, Skipped
from shortlist.sync import identity
from shortlist.sync.document import Document, Unreadable, kind_of
from shortlist.sync.paper_facts import paper_in
from shortlist.sync.replica import Replica
from shortlist.sync.report import SyncReport
from shortlist.sync.validation import DOCUMENT_NAME
from shortlist.text.control_characters import one_line
from shortlist.text.wording import shortened


class Batch:
    """Runs inside one transaction, in which this library's own changes have been captured."""

    def __init__(self, store: Store, report: SyncReport) -> None:
        self.store, self.report, self.state = store, report, store.sync
        self.changed: dict[str, Replica] = {}  # by the name under which each is stored
        self.papers: dict[int, Replica] = {}  # those whose rows have been written
        self.former_notes: dict[str, str] = {}  # before anything was merged
        self.has_united = False
        self._loaded: dict[str, Replica] = {}  # by any name
        self._files: dict[str, str] = {}  # where each came from

    def named(self, name: str) -> Replica | None:
        if name not in self._loaded and (stored := self.state.named(name)):
            replica = self._loaded[name] = self._loaded.get(stored.name) or Replica.load(stored)
            self._loaded[stored.name] = replica
            self.former_notes.setdefault(stored.name, replica.document.note)
        return self._loaded.get(name)

    def of_paper(self, paper_id: int) -> Replica | None:
        if paper_id not in self.papers and (stored := self.state.of_paper(paper_id)):
            return self.named(stored.name)
        return self.papers.get(paper_id)

    def paper_of(self, replica: Replica) -> Paper | None:
        paper_id = replica.stored.paper_id
        return next(iter(self.store.papers.get([paper_id])), None) if paper_id else None

    def of_kind(self, kind: str) -> list[Replica]:
        return [replica for name, replica in self.changed.items() if kind_of(name) == kind]

    def mark_changed(self, replica: Replica) -> None:
        self.changed[replica.stored.name] = replica
        self._loaded |= dict.fromkeys(replica.names, replica)

    def revisit(self, names: Iterable[str]) -> None:
        """Let the rows follow some replicas again, because more of that may be possible now."""
        for replica in filter(None, map(self.named, names)):
            self.mark_changed(replica)

    def merge(self, file: str, name: str, state: bytes) -> None:
        try:
            if not DOCUMENT_NAME.fullmatch(name) or not state:
                raise Unreadable
            theirs = Replica(StoredDocument(name, file=file, state=state), Document(state))
            names = theirs.names if kind_of(name) == "paper" else [name]
            known = {each.stored.name: each for each in map(self.named, names) if each}
            ours, *others = sorted(known.values(), key=lambda each: not self.paper_of(each)) or [theirs]
            if ours is not theirs and not self._merge_into(ours, theirs, file):
                return
        except Unreadable:
            self.report.skipped.append(Skipped(file, "one entry", "it is damaged, or past a limit"))
            return
        ours.stored.is_shared, self._files[ours.stored.name] = True, file
        self.has_united |= len(names) > 1
        for other in others:
            self.unite(ours, other)
        self.mark_changed(ours)

    def _merge_into(self, ours: Replica, theirs: Replica, file: str) -> bool:
        """Returns whether there was anything new."""
        state, has_all = theirs.stored.state, theirs.document.includes(ours.document)
        if ours.document.includes(theirs.document):
            if has_all and (ours.stored.file or "") < file:  # every machine relies on the same, later file
                ours.stored.file = file
                self.state.mark_sent([ours.stored], file)
            return False
        if not has_all:
            Document(ours.document.state()).take_in(state)  # a failure must leave `ours` as it is
        ours.take_in(state)
        ours.stored.state, ours.stored.file, ours.document.is_written = state, file, not has_all
        return True

    def unite(self, ours: Replica, other: Replica) -> None:
        """Make one document of two about the same paper, and one paper if each has its own."""
        records = [paper_in(each.facts) for each in (ours, other)]
        ours.take_in(other.document.state())
        ours.write({f"name/{name}": True for name in (*ours.names, *other.names)})
        ours.document.is_written = ours.stored.is_shared = self.has_united = True
        for record in records:
            identity.learn_from(ours, record)
        if twin := self.paper_of(other):
            SyncedRows(self.store).remove_paper(twin.id)
            self.store.orphans.forget(twin.id)
        self.state.delete(other.stored)
        self.changed.pop(other.stored.name, None)
        self.mark_changed(ours)

    def report_refused(self, replica: Replica, where: str) -> None:
        if replica.refused and (file := self._files.get(replica.stored.name)):
            kinds = {name.partition("/")[2] if kind_of(name) == "field" else kind_of(name) for name in replica.refused}
            what = shortened(one_line(", ".join(sorted(kinds))), 60)
            self.report.skipped.append(Skipped(file, f"the {what} of {where}", "it is damaged, or past a limit"))
