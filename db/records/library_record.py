"""What belongs to no one paper or list, as a record: saved searches, follows, venue names, interests and pairs."""

from typing import Any

from shortlist.db.store import Store
from shortlist.db.tables.follows import Follow
from shortlist.record.merge import diff
from shortlist.record.registry import Facts, of_field

_TABLES = ("saved_searches", "venue_names")


def load(store: Store) -> dict[str, Any]:
    """How far a follow has been fetched is each machine's own, and is left out."""
    facts: dict[str, Any] = {f"follows/{each.name.lower()}": [each.name, each.details] for each in store.follows.all()}
    for table in _TABLES:
        rows = store.rows(f"SELECT CAST(name AS TEXT), CAST(value AS TEXT) FROM {table}")
        facts |= {f"{table}/{name.lower()}": [name, value] for name, value in rows}
    interests = filter(None, str(store.settings.get("interests", "")).split(", "))
    facts |= {f"interest/{phrase}": place for place, phrase in enumerate(interests)}
    return facts | {f"distinct/{first} {second}": True for first, second in store.imports.distinct_uids()}


def store_changes(store: Store, old: Facts, new: Facts) -> None:
    """Change the library from what `load` gave, inside a transaction."""
    changes = diff(old, new)
    for table in _TABLES:
        for key, named in of_field(changes, table).items():
            store.run(f"DELETE FROM {table} WHERE name = ?", old.get(f"{table}/{key}", named)[0])
            store.run_many(f"REPLACE INTO {table} VALUES (?, ?)", [named] if named else [])
    for key, named in of_field(changes, "follows").items():
        if named:
            store.follows.set(Follow.stored(*named))
        else:
            store.follows.delete(old[f"follows/{key}"][0])
    if of_field(changes, "interest"):
        places = of_field(new, "interest")
        store.settings.set("interests", ", ".join(sorted(places, key=lambda phrase: (places[phrase], phrase))))
    for pair, is_distinct in of_field(changes, "distinct").items():
        store.imports.set_distinct(pair.split(), bool(is_distinct))
