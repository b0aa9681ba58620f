"""The order of the queue and of each list. Which papers they hold is a fact of each paper."""

from shortlist.db.store import Store
from shortlist.db.sync.state import StoredDocument
from shortlist.db.sync.synced_rows import SyncedRows
from shortlist.sync.replica import Replica


def has_changed(store: Store, stored: StoredDocument) -> bool:
    return SyncedRows(store).order(stored.list_id) != stored.sequence


def capture(store: Store, replica: Replica) -> bool:
    """Write the moves that were made here since the last comparison. Returns whether any paper joined."""
    order, before = SyncedRows(store).order(replica.stored.list_id), replica.stored.sequence
    if order == before:
        return False
    named = store.sync.paper_names({*order, *before})
    papers, members, entries, dropped = dict(named), set(order), dict[int, str](), []
    for place, name in enumerate(replica.document.order()):
        if (paper := papers.get(name)) in members and paper not in entries:
            entries[paper] = name
        elif paper:  # it has left, or two machines both put it in
            dropped.append(place)
    entries = {paper: name for name, paper in reversed(named)} | entries
    replica.document.arrange([entries[paper] for paper in order if paper in entries], dropped)
    replica.stored.sequence = order
    return not members <= set(before)


def apply(store: Store, replica: Replica) -> bool:
    """Put the papers in the document's order, and any that it lacks at the end. Returns whether any moved."""
    rows, list_id = SyncedRows(store), replica.stored.list_id
    order, entries = rows.order(list_id), replica.document.order()
    named = store.sync.paper_names(order)
    papers, positions = dict(named), dict[int, int]()
    for place, name in enumerate([*entries, *papers], 1):
        if name in papers:
            positions.setdefault(papers[name], place)
    rows.set_positions(list_id, positions)
    replica.stored.sequence = rows.order(list_id)
    return replica.stored.sequence != order
