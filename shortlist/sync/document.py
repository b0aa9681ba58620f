"""One loro document: all that is known of a paper, a list, the queue or the library's small tables.

It is a flat map of facts, each with a name such as "rating" or "key/smith2020", and for a list or the queue an order.
Small documents keep the cost of a change apart from the library's size. Each travels whole, so none waits for another.
"""

import json
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from difflib import SequenceMatcher
from typing import Any

from loro import ExportMode, LoroDoc, VersionVector

from shortlist.sync.text_history import TextHistory, Version

Facts = dict[str, Any]  # None is never a value

_TEXTS = ("note", "remark", "description")  # the kinds of fact that are merged by line
# The value of these is in the name, so that two which were written at once both arrive. A write replaces them all.
_ONE_OF = ("key", "status", "fingerprints")
_MARKS = ("kept", "name", "maker", "arrival")  # about the document, and in no table
_NOT_PLAIN = {*_TEXTS, *_MARKS, "version"}
_SHORT_HISTORY = 20  # changes: up to here the plain log is smaller and faster than a snapshot


class Unreadable(Exception):
    """Bytes that are not a whole document."""


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # loro raises nothing narrower
        raise Unreadable from error


def kind_of(name: str) -> str:
    return name.partition("/")[0]


def of_kind(facts: Mapping[str, Any], kind: str) -> Facts:
    """The facts named "KIND/REST", by their rest."""
    prefix = f"{kind}/"
    return {name[len(prefix) :]: value for name, value in facts.items() if name.startswith(prefix)}


def parsed(texts: Iterable[str]) -> list[Any]:
    """The value of each JSON text."""
    return list(json.loads(f"[{','.join(texts)}]"))


def differences(old: Mapping[str, Any], new: Mapping[str, Any]) -> dict[str, Any]:
    """What turns `old` into `new`, with None for a fact that goes."""
    return dict.fromkeys(old.keys() - new.keys()) | {name: v for name, v in new.items() if old.get(name) != v}


class Document:
    """Each instance writes as a new peer, so a copied or restored library never repeats the id of a change."""

    def __init__(self, state: bytes = b"") -> None:
        self._loro = LoroDoc()
        self._map = self._loro.get_map("facts")
        self._values: defaultdict[str, Facts] = defaultdict(dict)  # by kind
        self._versions: defaultdict[str, dict[str, Version]] = defaultdict(dict)
        self._texts: dict[str, TextHistory] = {}
        self.is_written = False
        if state:
            self.take_in(state)

    def take_in(self, state: bytes) -> None:
        """Merge another state of this document, or another document about the same thing."""
        with _reading():
            self._loro.commit()
            if self._loro.import_(state).pending or self._loro.is_shallow():
                raise ValueError("it lacks its beginning")
            stored: Any = self._map.get_value()
            self._values = defaultdict(dict)
            for name, value in zip(stored, parsed(stored.values()), strict=True):
                if value is not None:
                    self._values[kind_of(name)][name] = value
            for name, version in self.marks("version").items():
                text, _, version_name = name.rpartition("/")
                self._versions[text][version_name] = Version(*version)
            self._texts = {name: TextHistory(versions) for name, versions in self._versions.items()}
            for history in self._texts.values():
                history.text.encode()

    def state(self) -> bytes:
        self._loro.commit()
        is_small = self._loro.len_changes < _SHORT_HISTORY and not len(self._loro.get_movable_list("order"))
        return self._loro.export(ExportMode.Updates(VersionVector()) if is_small else ExportMode.Snapshot())

    def includes(self, other: "Document") -> bool:
        self._loro.commit()
        other._loro.commit()  # noqa: SLF001
        return self._loro.oplog_vv.includes_vv(other._loro.oplog_vv)  # noqa: SLF001

    def facts(self) -> Facts:
        plain = {n: v for kind, facts in self._values.items() if kind not in _NOT_PLAIN for n, v in facts.items()}
        return plain | {name: text for name, history in self._texts.items() if (text := history.text)}

    def marks(self, kind: str) -> Facts:
        return {name[len(kind) + 1 :]: value for name, value in self._values[kind].items()}

    @property
    def note(self) -> str:
        return self._texts["note"].text if "note" in self._texts else ""

    @property
    def has_collision(self) -> bool:
        return "note" in self._texts and self._texts["note"].has_collision

    def _set(self, name: str, value: object) -> None:
        values = self._values[kind_of(name)]
        if values.get(name) == value:
            return
        self.is_written = True
        if value is None:
            self._map.delete(name)
            del values[name]
        else:
            self._map.insert(name, json.dumps(value, ensure_ascii=False))
            values[name] = value

    def write(self, changes: Mapping[str, Any]) -> None:
        """Set facts, and delete those whose value is None."""
        for kind in _ONE_OF:
            if of_kind(changes, kind):
                changes = {f"{kind}/{name}": None for name in self.marks(kind)} | dict(changes)
        for name, value in changes.items():
            if kind_of(name) in _TEXTS:
                version_name, version = TextHistory(self._versions[name]).next_version(value or "")
                self._versions[name][version_name] = version
                self._texts[name] = TextHistory(self._versions[name])
                self._set(f"version/{name}/{version_name}", list(version))
            else:
                self._set(name, value)

    @property
    def is_kept(self) -> bool:
        """False once its paper or list has been removed by a machine that had seen every `keep`."""
        return bool(self._values["kept"])

    def keep(self) -> None:
        self.discard()
        self._set(f"kept/{os.urandom(6).hex()}", True)

    def discard(self) -> None:
        self.write({f"kept/{token}": None for token in self.marks("kept")})

    def order(self) -> list[str]:
        return list(map(str, self._loro.get_movable_list("order").to_vec()))

    def arrange(self, order: Sequence[str], dropped: Sequence[int]) -> None:
        """Delete the entries at the places `dropped`, and bring about `order` by few moves. Other entries stay."""
        entries, present = self._loro.get_movable_list("order"), self.order()
        for place in sorted(dropped, reverse=True):
            entries.delete(place, 1)
            del present[place]
        known, wanted = set(present), set(order)
        blocks = SequenceMatcher(None, [e for e in present if e in wanted], order, autojunk=False).get_matching_blocks()
        staying = {name for _, start, length in blocks for name in order[start : start + length]}
        target: int | None = 0
        for number, name in enumerate(order):
            if name in staying:
                target = None
                continue
            if target is None:
                target = present.index(order[number - 1]) + 1
            if name in known:
                place = present.index(name)
                target -= place < target
                entries.mov(place, target)
                del present[place]
            else:
                entries.insert(target, name)
            present.insert(target, name)
            target += 1
        self.is_written = True
