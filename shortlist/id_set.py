"""Sets of papers' ids as the bits of one integer, so that counting what two large sets share takes microseconds."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass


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
