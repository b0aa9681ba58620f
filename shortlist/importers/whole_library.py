"""What an export of a whole library holds beside its papers."""

from collections.abc import Mapping
from typing import Any

from shortlist.db.records import library_record
from shortlist.db.store import Store
from shortlist.db.tables.orphaned_notes import FormerPaper
from shortlist.importers.belongings import Belongings
from shortlist.record.merge import merge


def take_in(store: Store, library: Mapping[str, Any], ids: Mapping[str, int], belongings: Belongings) -> None:
    """Add what this library lacks, inside an action. `ids` has the paper that each uid of the export became."""
    if not library:
        return
    belongings.describe(library["lists"])
    theirs = {name: value for name, value in library["facts"].items() if not name.startswith("distinct/")}
    present = library_record.load(store)
    library_record.store_changes(store, present, merge({}, present, theirs))
    for name, mark in library["marks"].items():
        if f"follows/{name.lower()}" not in present:
            store.follows.advance(name, mark)
    for name in library["facts"].keys() - theirs.keys():
        if len(pair := {ids.get(uid) or 0 for uid in name.partition("/")[2].split()} - {0}) == 2:
            store.imports.mark_distinct(*pair)
    for title, text in library["orphans"]:
        store.orphans.add(FormerPaper(None, {"title": title}, {}), text)
