"""Moving papers within an order that the user keeps by hand."""

from collections.abc import Collection, Iterable, Sequence


def in_order(ids: Iterable[int], order: Sequence[int]) -> list[int]:
    """`ids`, with those that `order` has first and in its order."""
    place = {paper: at for at, paper in enumerate(order)}
    return sorted(ids, key=lambda paper: place.get(paper, len(place)))


def steps_to(order: Sequence[int], paper: int, place: int) -> int:
    """How many places later `paper` must move to stand at `place`, where 1 is first."""
    return place - 1 - order.index(paper) if paper in order else 0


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
