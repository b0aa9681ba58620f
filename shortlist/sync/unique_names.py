"""Giving papers their keys and lists their names, when two machines have given one name to two of them."""

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any


def placeholder() -> str:
    return f"syncing-{os.urandom(8).hex()}"


@dataclass(frozen=True, slots=True)
class Namespace:
    holder: Callable[[str], int | None]
    rename: Callable[[int, str], object]
    rank: Callable[[int], Any]  # of two that want a name, the lesser gets it; every machine must agree on that
    free_variants: Callable[[str], Iterable[str]]

    def assign(self, wanted: Mapping[int, str]) -> dict[int, tuple[str, str]]:
        """Give rows these names. Returns each row that had to give way, with the name it lost and the one it got."""
        for row in wanted:  # two may be exchanging names
            self.rename(row, placeholder())
        losers = {}
        for row, name in wanted.items():
            holder = self.holder(name)
            if holder is not None and self.rank(holder) < self.rank(row):
                losers[row] = name
                continue
            if holder is not None:
                self.rename(holder, placeholder())
                losers[holder] = name
            self.rename(row, name)
        given = {}
        for row in sorted(losers, key=self.rank):
            given[row] = losers[row], next(iter(self.free_variants(losers[row])))
            self.rename(row, given[row][1])
        return given
