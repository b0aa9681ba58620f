"""This library's copy of each document, and how it is compared with the rows."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from shortlist.db.store import Store
from shortlist.db.sync.state import StoredDocument
from shortlist.record.history import KEPT, History
from shortlist.record.merge import diff, patched
from shortlist.record.registry import FIELDS, Facts, field_of, is_valid, of_field, with_lists

PAPER = "paper/"  # and then the uid, is the name of a paper's document


@dataclass(slots=True)
class Replica:
    stored: StoredDocument
    history: History
    is_written: bool = False

    @property
    def facts(self) -> dict[str, Any]:
        """What the rows should say."""
        known = ((name, value, FIELDS.get(name.partition("/")[0])) for name, value in self.history.facts.items())
        return {name: value for name, value, field in known if field and not field.is_local}

    def changes(self, present: Facts) -> dict[str, Any]:
        """What has changed in the rows since they were last compared with the document."""
        return diff(patched(self.facts, self.stored.deviations), present)

    def compare(self, present: Facts) -> None:
        """Note where the rows cannot follow the document, so that this is not taken for a change made here."""
        self.stored.deviations = diff(self.facts, present)

    def write(self, changes: Facts, *, keep: bool | None = None) -> None:
        """With `keep`, it outlives any removal that has not seen this change; with False, it is removed."""
        if keep is not None and (self.history.versions or not keep):
            changes = {**changes, **{f"{KEPT}/{token}": None for token in of_field(self.history.facts, KEPT)}}
            changes |= {f"{KEPT}/{os.urandom(6).hex()}": True} if keep else {}
        if changes:
            self.history.write(changes)
            self.is_written = True


class Replicas:
    """The documents that one transaction works on."""

    def __init__(self, store: Store) -> None:
        self._store, self._loaded = store, dict[str, Replica]()
        self.list_names = {str(list_id): name for list_id, name in store.sync.list_names().items()}

    def load(self, names: Iterable[str]) -> dict[str, Replica]:
        """Those of them that this library has."""
        names = list(names)
        for name, stored in self._store.sync.named(set(names) - self._loaded.keys()).items():
            self._loaded[name] = Replica(stored, History.read(stored.state))
        return {name: self._loaded[name] for name in names if name in self._loaded}

    def __getitem__(self, name: str) -> Replica:
        """A new one, unless it has been loaded."""
        if name not in self._loaded:
            self._loaded[name] = Replica(StoredDocument(name), History({}))
        return self._loaded[name]

    def one(self, name: str) -> Replica:
        self.load([name])
        return self[name]

    def save(self, replicas: Iterable[Replica]) -> None:
        replicas = [each for each in replicas if each.history.versions]
        for each in replicas:
            if each.is_written:
                each.stored.state, each.stored.file, each.is_written = each.history.state(), None, False
            each.stored.has_collision = each.history.has_collision
        self._store.sync.save(each.stored for each in replicas)

    def outward(self, facts: Facts) -> dict[str, Any]:
        """A record as it travels: with no fact about this machine, and each list under its document's name."""
        shared = {name: value for name, value in facts.items() if not field_of(name).is_local}
        return with_lists(shared, lambda key: self.list_names.get(key) if key.isdigit() else key)

    def inward(self, facts: Facts, present: Facts) -> dict[str, Any]:
        """The reverse. What is this machine's own stays as in `present`, and so does what the others would refuse."""
        ids = {name: list_id for list_id, name in self.list_names.items()}
        own = {name: value for name, value in present.items() if field_of(name).is_local or not is_valid(name, value)}
        return with_lists(facts, lambda key: None if key.isdigit() else ids.get(key, key)) | own
