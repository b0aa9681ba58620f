"""Moving papers within an order that the user keeps by hand."""

from __future__ import annotations

from collections.abc import Collection, Sequence


def moved(order: Sequence[int], chosen: Collection[int], by: int) -> list[int]:
    """`order` with each chosen paper `by` places later (earlier if negative), stopping at the ends."""
    if by > 0:
        return moved(order[::-1], chosen, -by)[::-1]
    wanted, places, floor = set(chosen), {}, 0
    for at, paper in enumerate(order):
        if paper in wanted:
            places[floor := max(floor, at + by)] = paper
            floor += 1
    others = (paper for paper in order if paper not in wanted)
    return [places[at] if at in places else next(others) for at in range(len(order))]
