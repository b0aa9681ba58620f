"""A record that several machines change, as versions that each name the versions which they were made from.

Two histories are joined by uniting their versions. That writes nothing: every machine works out the same record from
the same versions, by the one merge, with their latest common version as its base.
"""

import json
from collections.abc import Mapping
from graphlib import TopologicalSorter
from hashlib import blake2b
from typing import Any, Self

from shortlist.record.merge import diff, merge, patched
from shortlist.record.registry import Facts, Kind, field_of, is_valid, is_work
from shortlist.text.line_merge import DIVIDER, shared_ends

# The parents' names, and what turns the first parent's record into this one. A text is [head, middle, tail]: the
# start and the end of that parent's, by their lengths, and what stands between them.
Version = tuple[list[str], dict[str, Any]]

KEPT = "kept"  # a record is removed once a machine that has seen each "kept/TOKEN" has deleted them all
_START = {f"{KEPT}/": True}
_DEEPEST = 20  # where two machines keep crossing, bases are merges too; an older version then serves as well
_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), sort_keys=True).encode


class Unreadable(Exception):
    """Bytes that are not a whole history."""


class History:
    def __init__(self, versions: Mapping[str, Version]) -> None:
        self.versions: dict[str, Version] = {}
        self.refused: set[str] = set()  # the facts that were left out, being damaged or past a limit
        self._records: dict[tuple[str, ...], Facts] = {(): _START}
        self._ancestors: dict[str, int] = {}  # of each version, with itself, as bits
        self.heads: tuple[str, ...] = ()
        self.join(versions)

    @classmethod
    def read(cls, state: bytes) -> Self:
        try:
            return cls(json.loads(state) if state else {})
        except (AttributeError, KeyError, RecursionError, TypeError, ValueError) as error:
            raise Unreadable from error

    def state(self) -> bytes:
        return _encode(self.versions).encode(errors="replace")

    def join(self, versions: Mapping[str, Version]) -> None:
        new = {name: version[0] for name, version in versions.items() if name not in self.versions}
        for name in TopologicalSorter(new).static_order() if len(new) > 1 else new:
            if name not in self.versions:
                parents, patch = versions[name]
                self._records[name,] = self._applied(self._records[tuple(parents[:1])], patch)
                self._ancestors[name] = self._reach(parents) | 1 << len(self.versions)
                self.versions[name] = parents, patch
        self.heads = self._latest([*self.heads, *new])

    def _applied(self, facts: Facts, patch: Facts) -> Facts:
        changes = {}
        for name, value in patch.items():
            if isinstance(value, list) and field_of(name).kind is Kind.TEXT:
                (head, middle, tail), old = value, facts.get(name, "")
                value = old[:head] + middle + old[len(old) - tail :]
            if value is None or is_valid(name, value):
                changes[name] = value
            else:
                self.refused.add(name)
        return patched(facts, changes)

    def _reach(self, names: "list[str] | tuple[str, ...]") -> int:
        bits = 0
        for name in names:
            bits |= self._ancestors[name]
        return bits

    def _latest(self, names: list[str]) -> tuple[str, ...]:
        """Those that no other descends from. The one with the longest past is first, and wins a tie."""
        latest, reached = [], 0
        for name in sorted(names, key=lambda name: (-self._ancestors[name].bit_count(), name)):
            if self._ancestors[name] & ~reached:
                latest.append(name)
                reached |= self._ancestors[name]
        return tuple(latest)

    def _merged(self, heads: tuple[str, ...], depth: int = 0) -> Facts:
        if len(heads) < 2 or depth > _DEEPEST:
            return self._records[heads[:1]]
        common = self._reach(heads[:-1]) & self._reach(heads[-1:])
        base = self._latest([name for name, bits in self._ancestors.items() if not bits & ~common])
        before, theirs = self._merged(base, depth + 1), self._records[heads[-1:]]
        merged = merge(before, self._merged(heads[:-1], depth + 1), theirs)
        # A value that the user set outlives a clearing that had not seen it, whichever side made that.
        values = {name: value for name, value in diff(before, theirs).items() if field_of(name).kind is Kind.VALUE}
        return {name: value for name, value in values.items() if is_work(name, value)} | merged

    @property
    def facts(self) -> Facts:
        if self.heads not in self._records:
            self._records[self.heads] = self._merged(self.heads)
        return self._records[self.heads]

    @property
    def is_kept(self) -> bool:
        return any(name.startswith(f"{KEPT}/") for name in self.facts)

    @property
    def has_collision(self) -> bool:
        """Whether two edits changed the same lines of the note, and nobody has edited it since."""
        most = max((self._records[head,].get("note", "").count(DIVIDER) for head in self.heads), default=0)
        return bool(self.facts.get("note", "").count(DIVIDER) > most or self.facts.get("collided"))

    def add(self, facts: Facts, parents: list[str], name: str = "") -> None:
        """Add a version. Unless it is given a name, two machines that make one change agree on that."""
        before = self._records[tuple(parents[:1])]
        patch = diff(before, facts)
        for fact, text in patch.items():
            if text and fact in before and field_of(fact).kind is Kind.TEXT:
                head, tail = shared_ends(before[fact], text)
                patch[fact] = [head, text[head : len(text) - tail], tail]
        name = name or blake2b(_encode([parents, patch]).encode(errors="replace"), digest_size=8).hexdigest()
        self.join({name: (parents, patch)})

    def write(self, changes: Facts) -> None:
        """Set facts, and delete those whose value is None."""
        collided = {"collided": (self.has_collision and "note" not in changes) or None}
        self.add(patched(self.facts, {**changes, **collided}), list(self.heads))
