"""Moving papers within an order that the user keeps by hand."""

import time
from collections.abc import Collection, Iterable, Mapping, Sequence

_EPOCH = 1_750_000_000  # small places leave more digits for those between them
_LEAST_GAP = 0.001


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


def end_after(last: float | None) -> float:
    """A place for a paper that joins an order. It follows the clock, so two machines' additions do not interleave."""
    return max(int(last or 0) + 1, int(time.time()) - _EPOCH)


def placed(places: Mapping[int, float | None], order: Sequence[int], moving: Collection[int]) -> dict[int, float]:
    """New places that bring about `order`. Only the `moving` papers get one, so moves made elsewhere count too."""
    new: dict[int, float] = {}
    low, waiting = 0.0, list[int]()
    for paper in [*order, None]:
        if paper is not None and (paper in moving or (places[paper] or 0) <= low):
            waiting.append(paper)
            continue
        high = low + len(waiting) + 1 if paper is None else places[paper] or 0
        if waiting and (step := (high - low) / (len(waiting) + 1)) < _LEAST_GAP:
            return {each: place for place, each in enumerate(order, 1)}
        new |= {each: low + step * number for number, each in enumerate(waiting, 1)}
        low, waiting = high, []
    return new
