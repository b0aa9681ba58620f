"""Merged papers. "A is B" is a fact of A, and each member of a merged paper keeps a record of its own.

What the user sees is worked out from those records, in the same way on every machine. So opposite merges agree, a late
change to any member shows, and a split only takes the fact back. An edit of the merged paper goes to its root, which
notes under "seen/" what the other members said then: that is the base when they say something else.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from hashlib import blake2b
from typing import Any

from shortlist.record import description
from shortlist.record.merge import absorb, diff, merged_value, patched, taken_lines, tidied
from shortlist.record.registry import DESCRIBED, TABLE_OF, Facts, field_of, of_field, typed_texts

_BY_INTEREST = ("dismissed", "new", "later", "queued", "reading", "read")
_NEW = ("new", None)
_MOST_FILES = 1_000  # of one member: those of the next come after them


def links_in(facts: Facts) -> dict[str, str]:
    """The uid of each paper that this one was merged into, and when. It is "" for one that sync found to be it."""
    return {uid: "" if at is True else at for uid, at in of_field(facts, "merged_into").items()}


def _lesser(ours: Facts, theirs: Facts, merged_at: str) -> dict[str, Any]:
    """The base that lets our corrections hold, and the status and rating that show more interest, as at the merge."""
    base = {
        f"field/{name}": theirs[f"field/{name}"]
        for name, at in description.corrections_in(theirs).items()
        if merged_at and at <= merged_at and "corrected" in ours.get(f"field/{name}", {})
    }
    if "rating" in ours and "rating" in theirs:
        base["rating"] = min(ours["rating"], theirs["rating"])
    statuses = [theirs.get("status", _NEW), ours.get("status", _NEW)]
    if "status" in theirs and all((at or "") <= merged_at for _, at in statuses):
        base["status"] = min(statuses, key=lambda status: _BY_INTEREST.index(status[0]))
    return {name: value for name, value in base.items() if value is not _NEW}


@dataclass(frozen=True, slots=True)
class Group:
    """One paper as the user sees it. Most have no member but their root."""

    root: str  # a uid
    records: Mapping[str, Facts]  # each member's own
    parents: Mapping[str, tuple[str, str]]  # of all but the root: the member that it is merged into, and when

    def children(self, uid: str) -> list[str]:
        return [child for child, (parent, _) in self.parents.items() if parent == uid]

    def _seen(self, child: str) -> str:
        """The start of the names of the parent's "seen" facts. A second merge of the two has others."""
        return f"seen/{blake2b(f'{child} {self.parents[child][1]}'.encode(), digest_size=6).hexdigest()}"

    def _offered(self, child: str) -> dict[str, Any]:
        facts = self.shown(child)
        if key := description.key_in(facts):
            facts[f"alias/{key}"] = True
        later = {f"file/{uid}": place + _MOST_FILES for uid, place in of_field(facts, "file").items()}
        return patched(facts, later | {"field/key": None})

    def shown(self, uid: str | None = None) -> dict[str, Any]:
        """The record that the user sees, or that of one member with those which are merged into it."""
        own = self.records[uid or self.root]
        facts = {name: value for name, value in own.items() if not name.startswith("seen/")}
        for child in self.children(uid or self.root):
            theirs = self._offered(child)
            seen = {name: said for name, (said, _) in of_field(own, self._seen(child)).items()}
            # Once the merged note has been edited, a line that two members have is one line.
            copied = theirs.get("note", "").split("\n") if taken_lines(*self.records.values()) else ()
            facts = absorb(facts, theirs, _lesser(facts, theirs, self.parents[child][1]) | seen, copied)
        return tidied(patched(facts, {f"merged_into/{member}": None for member in self.records}))

    def _holders(self, name: str, changes: Facts) -> list[str]:
        """The members that have the file, highlight or source item which a fact is about."""
        kind, _, key = name.partition("/")
        if kind not in TABLE_OF or not TABLE_OF[kind].stays_with_member:
            return []
        marked = changes.get(f"highlight/{key}")
        for wanted in (f"{TABLE_OF[kind].fields[0].name}/{key}", f"file/{marked[0]}" if marked else ""):
            if found := [uid for uid, facts in self.records.items() if wanted in facts]:
                return found
        return [self.root]

    def edited(self, changes: Facts) -> "Group":
        """The group whose `shown` has these changes."""
        records = {uid: dict(facts) for uid, facts in self.records.items()}
        group, target, settled = Group(self.root, records, self.parents), patched(self.shown(), changes), set()
        for name, value in changes.items():
            for uid in self._holders(name, changes):
                records[uid] = patched(records[uid], {name: value})
                settled.add(name)
        root, waiting = records[self.root], changes.keys() - settled
        while waiting:  # one field of a description may change what another member's adds to it
            for child in self.children(self.root):
                theirs = group._offered(child)
                for name in waiting:
                    if name in theirs or (field_of(name) is DESCRIBED and name != "field/key"):
                        seen = f"{self._seen(child)}/{name}"
                        root[seen] = [theirs.get(name), root[seen][1] if seen in root else root.get(name)]
            root = records[self.root] = patched(root, {name: target.get(name) for name in waiting})
            settled |= waiting
            waiting = {name for name in diff(group.shown(), target).keys() - settled if field_of(name) is DESCRIBED}
        return group

    def _below(self, uid: str) -> Iterator[str]:
        yield uid
        for child in self.children(uid):
            yield from self._below(child)

    def split(self, uid: str) -> dict[str, Facts]:
        """The records once a member has left, with those that are merged into it. It takes its words along."""
        leaving, parent, records = set(self._below(uid)), self.parents[uid][0], {}
        for member, facts in self.records.items():
            across = (each for each in self.records if (each in leaving) != (member in leaving))
            records[member] = patched(facts, {f"merged_into/{each}": None for each in across})
        return {**records, parent: patched(records[parent], self.given_back(uid, records[parent]))}

    def given_back(self, uid: str, parent: Facts) -> dict[str, Any]:
        """The changes that take a member's words out of `parent`, the record that it was merged into."""
        seen = of_field(parent, self._seen(uid))
        changes: dict[str, Any] = {f"{self._seen(uid)}/{name}": None for name in seen}
        for name in typed_texts(seen):
            said, before = seen[name]
            both = merged_value(field_of(name), None, before, said)
            changes[name] = merged_value(field_of(name), both, parent.get(name), before)
        return changes


def grouped(records: Mapping[str, Facts]) -> list[Group]:
    """The papers that these records make. Links count in order of time, and one that closes a ring does not."""
    parents: dict[str, tuple[str, str]] = {}

    def root_of(uid: str) -> str:
        while uid in parents:
            uid = parents[uid][0]
        return uid

    links = [(at, uid, into) for uid, facts in records.items() for into, at in links_in(facts).items()]
    for at, uid, into in sorted(links):
        if into in records and root_of(uid) != root_of(into):
            parents[root_of(uid)] = into, at
    members = defaultdict(list)
    for uid in dict.fromkeys([*parents, *records]):
        members[root_of(uid)].append(uid)
    return [
        Group(root, {uid: records[uid] for uid in uids}, {uid: parents[uid] for uid in uids if uid != root})
        for root, uids in members.items()
    ]
