"""This library's copy of each document, and how the two are compared."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from shortlist.db.sync.state import StoredDocument, SyncState
from shortlist.sync.document import Document, Facts, differences
from shortlist.sync.paper_facts import fingerprint_facts, fingerprints_in
from shortlist.sync.validation import is_known, is_valid

_PAPER_NAME = re.compile(r"paper/\w{1,64}")


def _one_of_each(document: Document, facts: Facts) -> Facts:
    """Where two machines each made a choice, the one that holds: the later status, a key or field set by hand."""
    statuses, keys = document.marks("status"), document.marks("key")
    beaten = {f"status/{at}" for at in sorted(at for at in statuses if f"status/{at}" in facts)[:-1]}
    valid_keys = (key for key in keys if f"key/{key}" in facts)
    beaten |= {f"key/{key}" for key in sorted(valid_keys, key=lambda key: (-keys[key], key))[1:]}
    beaten |= {f"field/{name}" for name in document.marks("corrected") if f"corrected/{name}" in facts}
    if len(lists := document.marks("fingerprints")) > 1:  # these all hold
        united = fingerprint_facts(fingerprints_in(facts))
        facts, beaten = facts | united, beaten | {f"fingerprints/{each}" for each in lists} - united.keys()
    return {name: value for name, value in facts.items() if name not in beaten} if beaten else facts


@dataclass(slots=True)
class Replica:
    stored: StoredDocument
    document: Document
    _view: tuple[Facts, list[str]] | None = None

    @classmethod
    def load(cls, stored: StoredDocument) -> "Replica":
        return cls(stored, Document(stored.state))

    def _checked(self) -> tuple[Facts, list[str]]:
        if self._view is None:
            facts = self.document.facts()
            valid = {name: value for name, value in facts.items() if is_valid(name, value)}
            self._view = (
                _one_of_each(self.document, valid),
                [name for name in facts.keys() - valid.keys() if is_known(name)],
            )
        return self._view

    @property
    def facts(self) -> Facts:
        """What the library's rows should say."""
        return self._checked()[0]

    @property
    def refused(self) -> list[str]:
        """The names of the facts that are damaged or past a limit."""
        return self._checked()[1]

    def wanted(self, present: Facts) -> Facts:
        """`facts`, for rows that now say `present`. What was refused stays as it is here."""
        return self.facts | {name: present[name] for name in self.refused if name in present}

    def take_in(self, state: bytes) -> None:
        self.document.take_in(state)
        self._view = None

    def write(self, changes: Mapping[str, Any]) -> None:
        if changes:
            self.document.write(changes)
            self._view = None

    def capture(self, present: Facts) -> dict[str, Any]:
        """Write what has changed in the rows since they were last compared with the document. Returns that."""
        before = {name: value for name, value in (self.facts | self.stored.deviations).items() if value is not None}
        self.write(changes := differences(before, present))
        self.compare(present)
        return changes

    def compare(self, present: Facts) -> None:
        """Note where the rows cannot follow the document, so that this is not taken for a change made here."""
        self.stored.deviations = differences(self.facts, present)

    def save(self, state: SyncState) -> None:
        if self.document.is_written:
            self.stored.state, self.stored.file, self.document.is_written = self.document.state(), None, False
        self.stored.has_collision = self.document.has_collision
        state.save(self.stored, self.names)

    @property
    def arrival(self) -> tuple[str, str]:
        """The source from which a paper first came, and when."""
        found = self.document.marks("arrival").get("")
        return (found[0], found[1]) if found and is_valid("arrival", found) else ("", "")

    @property
    def names(self) -> list[str]:
        """A paper has several once two machines' documents about it have become one."""
        return sorted({self.stored.name, *(n for n in self.document.marks("name") if _PAPER_NAME.fullmatch(n))})
