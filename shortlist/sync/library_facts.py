"""What belongs to no one paper or list: saved searches, follows, venue names, interests and pairs kept apart."""

from shortlist.db.store import Store
from shortlist.db.sync.state import SyncState
from shortlist.db.sync.synced_rows import SyncedRows
from shortlist.db.tables.follows import Follow
from shortlist.db.tables.key_values import KeyValueTable
from shortlist.sync.document import Facts, differences, of_kind

_TABLES = ("saved_searches", "venue_names")


def read(store: Store) -> Facts:
    facts: Facts = {}
    for table in _TABLES:
        for name, value in KeyValueTable(store, table, "name").all().items():
            facts[f"{table}/{name.lower()}"] = [name, str(value)]
    # How far a follow has been fetched is each machine's own.
    facts |= {f"follows/{each.name.lower()}": [each.name, each.details] for each in store.follows.all()}
    interests = filter(None, str(store.settings.get("interests", "")).split(", "))
    facts |= {f"interest/{phrase}": place for place, phrase in enumerate(interests)}
    pairs = store.imports.distinct_pairs()
    names = {paper: name for name, paper in reversed(store.sync.paper_names(p for pair in pairs for p in pair))}
    return facts | {
        f"distinct/{' '.join(sorted((names[a], names[b])))}": True for a, b in pairs if {a, b} <= names.keys()
    }


def _pairs(state: SyncState, facts: Facts) -> set[frozenset[int]]:
    pairs = (frozenset(filter(None, map(state.paper_named, names.split()))) for names in of_kind(facts, "distinct"))
    return {pair for pair in pairs if len(pair) == 2}


def write(store: Store, present: Facts, wanted: Facts) -> None:
    rows, state, changes = SyncedRows(store), store.sync, differences(present, wanted)
    for table in _TABLES:
        for key, named in of_kind(changes, table).items():
            name, value = named or (present[f"{table}/{key}"][0], None)
            rows.set_named(table, name, value)
            if table == "venue_names" and value:
                rows.rename_venue(name, value)
    for key, named in of_kind(changes, "follows").items():
        if named:
            store.follows.set(Follow.stored(*named))
        else:
            store.follows.delete(present[f"follows/{key}"][0])
    if of_kind(changes, "interest"):
        places = of_kind(wanted, "interest")
        store.settings.set("interests", ", ".join(sorted(places, key=lambda phrase: (places[phrase], phrase))))
    if of_kind(changes, "distinct"):
        distinct = _pairs(state, wanted)
        for pair in _pairs(state, present) ^ distinct:
            rows.set_distinct(list(pair), pair in distinct)
