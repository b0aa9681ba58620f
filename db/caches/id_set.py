"""Sets of papers' ids as the bits of one integer, so that two large sets meet quickly, and those of a field."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from heapq import nsmallest

from shortlist.db.engine.transactions import Engine


@dataclass(frozen=True, slots=True, repr=False)
class IdSet:
    """`~` gives every other id. Such a set is endless: it can be combined and tested, but not counted or listed."""

    bits: int = 0

    @classmethod
    def of(cls, ids: Iterable[int]) -> IdSet:
        ids = [paper for paper in ids if paper > 0]
        data = bytearray(max(ids, default=0) // 8 + 1)
        for paper in ids:
            data[paper >> 3] |= 1 << (paper & 7)
        return cls(int.from_bytes(data, "little"))

    @classmethod
    def union(cls, sets: Iterable[IdSet]) -> IdSet:
        bits = 0
        for each in sets:
            bits |= each.bits
        return cls(bits)

    @property
    def is_endless(self) -> bool:
        return self.bits < 0

    def __and__(self, other: IdSet) -> IdSet:
        return IdSet(self.bits & other.bits)

    def __or__(self, other: IdSet) -> IdSet:
        return IdSet(self.bits | other.bits)

    def __invert__(self) -> IdSet:
        return IdSet(~self.bits)

    def __bool__(self) -> bool:
        return bool(self.bits)

    def __len__(self) -> int:
        return self.bits.bit_count()

    def __iter__(self) -> Iterator[int]:
        return (found.start() for found in re.finditer("1", f"{self.bits:b}"[::-1]))

    def tester(self) -> Callable[[int], bool]:
        """A function that tells whether an id is in the set, for testing many."""
        data = self.bits.to_bytes(self.bits.bit_length() // 8 + 1, "little", signed=True)
        return lambda paper: bool(data[paper >> 3] >> (paper & 7) & 1) if paper >> 3 < len(data) else self.is_endless


EVERY = ~IdSet()


def spread(ids: Iterable[int], size: int) -> list[int]:
    """Papers from all over `ids`, the same ones each time."""
    return nsmallest(size, ids, key=lambda paper: paper * 0x9E3779B1 & 0xFFFFFFFF)  # Fibonacci hashing


# A paper is the user's if they brought it as their own, or did anything with it other than turning it down.
MINE_BUT_FOR_TAGS = """SELECT paper_id FROM states WHERE own OR rating OR status NOT IN ('new', 'dismissed')
    UNION SELECT paper_id FROM notes UNION SELECT paper_id FROM list_entries UNION SELECT paper_id FROM attachments
    UNION SELECT paper_id FROM highlights UNION SELECT id FROM papers WHERE corrected_at != '{}'"""
MINE = f"{MINE_BUT_FOR_TAGS} UNION SELECT paper_id FROM tags"
_GROUPS = {
    "is": f"SELECT 'mine', json_group_array(paper_id) FROM ({MINE})",
    "status": "SELECT status, json_group_array(paper_id) FROM states WHERE status != 'new' GROUP BY 1",
    "rating": "SELECT rating, json_group_array(paper_id) FROM states WHERE rating GROUP BY 1",
    "own": "SELECT own, json_group_array(paper_id) FROM states WHERE own GROUP BY 1",
    "doubt": "SELECT doubt, json_group_array(paper_id) FROM states WHERE doubt NOT NULL GROUP BY 1",
    "tag": "SELECT tag, json_group_array(paper_id) FROM tags GROUP BY 1",
    "list": "SELECT name, json_group_array(paper_id) FROM list_entries JOIN lists ON id = list_id GROUP BY list_id",
    "follow": "SELECT name, json_group_array(paper_id) FROM followed GROUP BY 1",
    "venue": "SELECT venue, json_group_array(id) FROM papers WHERE venue != '' GROUP BY 1",
    "year": "SELECT CAST(year AS INTEGER), json_group_array(id) FROM papers WHERE year GROUP BY 1",
}


def id_groups(store: Engine, field: str) -> dict[str, list[int]]:
    return {_text(value): json.loads(ids) for value, ids in store.rows(_GROUPS[field])}


def in_period(store: Engine, field: str, start: str, end: str) -> list[int]:
    """The papers that were "added", or "read", from one stored time up to another."""
    if field == "added":
        return store.column("SELECT id FROM papers WHERE added_at >= ? AND added_at < ?", start, end)
    sql = "SELECT paper_id FROM states WHERE status = 'read' AND status_at >= ? AND status_at < ?"
    return store.column(sql, start, end)


def _text(value: object) -> str:
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)


def tag_counts(store: Engine) -> dict[str, int]:
    return dict(store.rows("SELECT tag, count(*) FROM tags GROUP BY 1"))
