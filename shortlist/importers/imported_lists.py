"""The lists that an import names, and Zotero's collections, which lists follow."""

import json
from collections.abc import Iterable, Mapping
from contextlib import nullcontext
from typing import Any

from shortlist.db.store import Store
from shortlist.importers.record import Collection
from shortlist.record.merge import merge
from shortlist.record.registry import Facts


def merged_once(store: Store, owner: str, ours: Facts, theirs: Facts) -> Facts:
    """`ours` with what `theirs` adds, less what an import has brought before: the user may have changed that since."""
    before = store.settings.get(setting := f"imported {owner}", {})
    merged = merge({name: value for name, value in theirs.items() if before.get(name) == value}, ours, theirs)
    if (after := before | dict(theirs)) != before:
        with store.journal.paused() if merged == ours else nullcontext():  # by itself, it is no step to undo
            store.settings.set(setting, after)
    return merged


class ImportedLists:
    """One import's. Its methods run inside that import's action."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._collections: dict[str, Collection] = {}
        self._ids: dict[str, int] = {}  # of the lists, by what the records call them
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
            self.key_of(origins[name])
        return [origins.get(name, name) for name in names]

    def key_of(self, name: str, *, create: bool = True) -> str | None:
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

    def keys_once_named(self, name: str) -> list[str]:
        """The id of the list of that name. If there is none, any list may have been renamed from it."""
        key = self.key_of(name, create=False)
        return [key] if key else list(map(str, self._store.list_records.names()))

    def describe(self, descriptions: Mapping[str, str]) -> None:
        for name, description in descriptions.items():
            if description and (key := self.key_of(name, create=False)):
                self._merge(int(key), {"description": description})

    def take_in(self, facts: Facts) -> None:
        """Add an exported list's own facts to the list of its name, unless one that had it has been given them."""
        brought = (self._store.settings.get(f"imported list {key}") for key in self.keys_once_named(facts["title"]))
        if facts not in brought:
            self._merge(int(self.key_of(facts["title"]) or 0), facts)

    def _merge(self, list_id: int, theirs: Facts) -> None:
        records = self._store.list_records
        records.put(list_id, merged_once(self._store, f"list {list_id}", records.all()[list_id], theirs))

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
