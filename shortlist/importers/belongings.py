"""What a record brings beside its description, as facts: the user's tags, note and status, lists and files."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from shortlist.db.records import library_record
from shortlist.db.store import Store
from shortlist.db.tables.orphaned_notes import FormerPaper, summary_of
from shortlist.importers.entry import Entry
from shortlist.importers.record import Collection
from shortlist.record.description import paper_in
from shortlist.record.files import file_facts, file_uid
from shortlist.record.marks import uid_from
from shortlist.record.merge import merge, patched, tidied
from shortlist.record.registry import Facts, of_field, with_lists
from shortlist.record.rows import row_key
from shortlist.text.metadata.dates import now


def user_facts(entry: Entry) -> dict[str, Any]:
    paper = entry.paper
    facts: dict[str, Any] = {"note": paper.note, "rating": paper.rating} | {f"tag/{tag}": True for tag in paper.tags}
    facts |= {"status": [paper.status, paper.status_at] if paper.status != "new" or paper.status_at else None}
    return {name: value for name, value in facts.items() if value}


class Belongings:
    """One import's. Its methods run inside that import's action."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._collections: dict[str, Collection] = {}
        self._ids: dict[str, int] = {}  # of the lists, by what the records call them
        self._ends: dict[str, float] = {}  # of the queue and each list, before the import
        self.gaining: set[str] = set()  # the lists that have gained a paper
        self.losing: set[str] = set()

    def begin_batch(self) -> None:
        self._ids.clear()  # the user may have deleted a list meanwhile

    def _followed(self) -> dict[str, tuple[int, dict[str, Any]]]:
        """By collection, the list that follows it, and what the collection last said."""
        said = (
            (list_id, json.loads(f["collection"]))
            for list_id, f in self._store.list_records.all().items()
            if "collection" in f
        )
        return {collection["origin"]: (list_id, collection) for list_id, collection in said}

    def follow(self, collections: list[Collection]) -> None:
        """Rename the lists whose collections have been renamed, unless the user has given them names here."""
        lists, followed, renamed = self._store.list_records, self._followed(), {}
        for each in collections:
            self._collections[each.origin] = each
            list_id, before = followed.get(each.origin, (0, {}))
            if list_id and before["name"] != each.name and before["version"] <= each.version:
                facts = merge({"title": before["name"]}, lists.all()[list_id], {"title": each.name})
                renamed[list_id] = facts | {"collection": each.as_json()}
                lists.put(list_id, facts | {"title": f"\t{list_id}"})  # one may be taking the name of another
        for list_id, facts in renamed.items():
            lists.put(list_id, facts)

    def as_collections(self, names: list[str], present: Iterable[str]) -> list[str]:
        """The collections that format 3 knew by `names`, for an item that is now in those `present`."""
        lists, origins = self._store.lists, {each.name: origin for origin, each in self._collections.items()}
        gone = [name for name in names if name not in origins and name not in present]
        new = [each for each in present if each in self._collections and self._collections[each].name not in names]
        if len(gone) == len(new) == 1 and lists.find(gone[0]) and new[0] not in self._followed():  # it was renamed
            list_id, collection = lists.id_of(gone[0]), self._collections[new[0]]
            records = self._store.list_records
            records.put(
                list_id, records.all()[list_id] | {"title": collection.name, "collection": collection.as_json()}
            )
        origins |= {gone[0]: new[0]} if len(gone) == len(new) == 1 else {}
        for name in filter(lists.find, origins.keys() & names):
            self.list_key(origins[name])
        return [origins.get(name, name) for name in names]

    def list_key(self, name: str, *, create: bool = True) -> str | None:
        """The id of the list that a record names, as a list or as a collection."""
        if name not in self._ids:
            lists, records, collection = self._store.lists, self._store.list_records, self._collections.get(name)
            followed = self._followed()
            found = lists.find(collection.name if collection else name)
            list_id = followed[name][0] if name in followed else lists.id_of(found.name) if found else None
            if collection and name not in followed and create:
                is_free = list_id and list_id not in (each for each, _ in followed.values())
                facts = records.all()[list_id] if list_id and is_free else {"title": collection.name}
                list_id = records.put(list_id if is_free else None, facts | {"collection": collection.as_json()})
            elif not list_id and create:
                lists.create(name)
                list_id = lists.id_of(name)
            if not list_id:
                return None
            if not create:
                return str(list_id)
            self._ids[name] = list_id
        return str(self._ids[name])

    def describe(self, descriptions: Mapping[str, str]) -> None:
        for name, description in descriptions.items():
            list_id = int(self.list_key(name) or 0)
            if description:
                self._store.list_records.put(
                    list_id, merge({}, self._store.list_records.all()[list_id], {"description": description})
                )

    def facts(self, entry: Entry, ours: Facts) -> dict[str, Any]:
        """What a record says beyond `user_facts`, for a paper that now has `ours`."""
        record = entry.record
        self.describe(record.lists)
        facts = with_lists(record.facts, self.list_key) | ({"own": 1} if record.own else {})
        for path in record.files if not record.contents and not record.parts else ():
            if f"file/{(uid := file_uid(patched(ours, facts), path))}" not in facts:
                facts |= file_facts(patched(ours, facts), uid, path)
        return facts

    def completed(self, old: Facts, new: Facts, entry: Entry) -> dict[str, Any]:
        """`new` with the times and places of what is new in it. Papers join the end of an order, in their own."""
        store, facts, record = self._store, dict(new), entry.record
        if (status := facts.get("status")) and status != old.get("status"):
            facts["status"] = [status[0], status[1] or now()]
            facts[f"history/{row_key(*reversed(facts['status']))}"] = True
        places = {self.list_key(name, create=False) if name else "": place for name, place in record.places.items()}
        joined = of_field(facts, "entry").keys() - of_field(old, "entry").keys()
        for key in (*joined, *([""] if status and "queue" not in old and status != old.get("status") else [])):
            if key not in self._ends:
                self._ends[key] = store.list_records.end(int(key)) if key else store.states.end()
            facts[f"place/{key}" if key else "queue"] = self._ends[key] + places.get(key, entry.number)
            facts |= {f"entry/{key}": now()} if facts.get(f"entry/{key}") is True else {}
        self.gaining |= joined
        self.losing |= of_field(old, "entry").keys() - of_field(facts, "entry").keys()
        return tidied(facts)

    def delete_emptied(self) -> None:
        """A list that has lost its last paper goes if its collection has, and nothing was written about it."""
        lists = self._store.list_records
        present = {list_id for origin, (list_id, _) in self._followed().items() if origin in self._collections}
        for list_id, facts in lists.all().items():
            if (
                str(list_id) in self.losing
                and list_id not in present
                and "description" not in facts
                and not lists.places(list_id)
            ):
                lists.delete(list_id)

    def take_in_library(self, library: Mapping[str, Any], ids: Mapping[str, int]) -> None:
        """Add what an export of everything holds beside its papers. `ids` has the paper that each uid became."""
        if not library:
            return
        store = self._store
        for facts in library["list_facts"]:
            list_id = int(self.list_key(facts["title"]) or 0)
            store.list_records.put(list_id, merge({}, store.list_records.all()[list_id], facts))
        theirs = {name: value for name, value in library["facts"].items() if not name.startswith("distinct/")}
        present = library_record.load(store)
        library_record.store_changes(store, present, merge({}, present, theirs))
        for name, mark in library["marks"].items():
            if f"follows/{name.lower()}" not in present:
                store.follows.advance(name, mark)
        for name in library["facts"].keys() - theirs.keys():
            if len(pair := {ids.get(uid) or 0 for uid in name.partition("/")[2].split()} - {0}) == 2:
                store.imports.mark_distinct(*pair)
        waiting = {(each.title, each.text) for each in store.orphans.all()}
        for facts, text, list_name, is_of_paper in library["orphans"]:
            if ((paper := paper_in(facts)).title, text) not in waiting:
                uid = uid_from(paper.key, paper.title) if is_of_paper else None
                store.orphans.add(FormerPaper(uid, summary_of(paper), {}), text, list_name)
