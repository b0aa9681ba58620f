"""What an export of a whole library holds beside its papers."""

from collections.abc import Mapping
from typing import Any

from shortlist.db.records import library_record
from shortlist.db.store import Store
from shortlist.db.tables.orphaned_notes import FormerPaper, summary_of
from shortlist.importers.belongings import Belongings
from shortlist.record.description import paper_in
from shortlist.record.files import uid_from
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
    for list_id, facts in store.lists.records().items():
        if collection := library["collections"].get(facts["title"]):
            store.lists.put(list_id, {"collection": collection} | facts)
    waiting = {(each.title, each.text) for each in store.orphans.all()}
    for facts, text, list_name, is_of_paper in library["orphans"]:
        if ((paper := paper_in(facts)).title, text) not in waiting:
            uid = uid_from(paper.key, paper.title) if is_of_paper else None
            store.orphans.add(FormerPaper(uid, summary_of(paper), {}), text, list_name)
