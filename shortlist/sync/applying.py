"""Making the library's rows say what a batch's merged documents say."""

from collections.abc import Iterator
from itertools import count

from shortlist.db.sync.state import StoredDocument
from shortlist.db.sync.synced_rows import SyncedRows
from shortlist.sync import library_facts, orders
from shortlist.sync.applying_papers import PaperWriter
from shortlist.sync.batch import Batch
from shortlist.sync.capturing import list_facts
from shortlist.sync.paper_facts import PaperFacts
from shortlist.sync.replica import Replica
from shortlist.sync.unique_names import Namespace, placeholder
from shortlist.text.folding import label


def apply(batch: Batch, facts: PaperFacts) -> None:
    if batch.of_kind("list"):
        _apply_lists(batch)
    facts.list_names = batch.state.list_names()
    PaperWriter(batch, facts).write()
    _apply_library(batch)
    for name in ("queue", *facts.list_names.values()):
        _apply_order(batch, name)
    batch.state.clear_pending(each.paper_id for each in batch.state.pending())  # none of that was done here


def _name_lists(batch: Batch, wanted: dict[int, str]) -> None:
    rows, documents = SyncedRows(batch.store), batch.state.list_names()

    def holder(name: str) -> int | None:
        return next((row for row, (other, _) in rows.lists().items() if label(other) == label(name)), None)

    def rename(row: int, name: str) -> None:
        rows.set_list(row, name, rows.lists()[row][1])

    def variants(name: str) -> Iterator[str]:
        return (each for number in count(2) if not holder(each := f"{name} ({number})"))

    for row, (_, name) in Namespace(holder, rename, documents.get, variants).assign(wanted).items():
        batch.revisit([documents[row]])
        batch.changed[documents[row]].write({"title": name})


def _apply_lists(batch: Batch) -> None:
    rows, state = SyncedRows(batch.store), batch.state
    before, renamed = rows.lists(), dict[int, str]()
    for replica in batch.of_kind("list"):
        stored, present = replica.stored, before.get(replica.stored.list_id or 0)
        facts = replica.wanted(list_facts(*present) if present else {})
        batch.report_refused(replica, "a list")
        if replica.document.is_kept and "title" in facts:
            name = present[0] if present else placeholder()
            stored.list_id = rows.set_list(stored.list_id, name, facts.get("description", ""))
            renamed |= {stored.list_id: facts["title"]} if facts["title"] != name else {}
        elif present and stored.list_id:
            rows.remove_list(stored.list_id)
            stored.sequence = []
        replica.save(state)
    _name_lists(batch, renamed)
    after = rows.lists()
    for replica in batch.of_kind("list"):
        if described := after.get(replica.stored.list_id or 0):
            replica.compare(list_facts(*described))
        replica.save(state)
    batch.report.others_changed += sum(before.get(row) != after.get(row) for row in before | after)
    if after.keys() - before.keys():  # their entries may have come first
        batch.revisit(state.deviating())
    if before.keys() - after.keys():  # their entries have gone with them
        batch.revisit(name for name, _ in state.paper_names(each.paper_id for each in state.pending()))


def _apply_library(batch: Batch) -> None:
    if replica := batch.named("library"):
        present = library_facts.read(batch.store)
        batch.report_refused(replica, "the settings")
        library_facts.write(batch.store, present, replica.wanted(present))
        replica.compare(after := library_facts.read(batch.store))
        batch.report.others_changed += after != present
        replica.save(batch.state)


def _apply_order(batch: Batch, name: str) -> None:
    stored = batch.state.named(name) or StoredDocument(name)
    if name in batch.changed or orders.has_changed(batch.store, stored) or (batch.has_united and stored.sequence):
        replica = batch.named(name) or Replica.load(stored)
        batch.report.others_changed += orders.apply(batch.store, replica)
        replica.document.is_written |= not replica.stored.state
        replica.save(batch.state)
