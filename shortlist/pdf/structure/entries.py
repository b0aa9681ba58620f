"""Cutting a list of references into its entries."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from statistics import median

from shortlist.pdf.structure.line import Line

NUMBERED = re.compile(r"\[(\d{1,4})\]|\(?(\d{1,3})(?:[.)](?!\d)| (?=[^\W\d])|$)")
_LABELLED = re.compile(r"\[[^\[\]]{2,40}\] ")


def _by_number(lines: Sequence[Line]) -> list[int]:
    starts, expected = [], 1
    for at, line in enumerate(lines):
        if (found := NUMBERED.match(line.text)) and 0 <= (number := int(found[1] or found[2])) - expected <= 1:
            starts.append(at)
            expected = number + 1
    return starts


def _by_indent(lines: Sequence[Line]) -> list[int]:
    """The lines that start to the left of the others, where the rest of an entry hangs."""
    lefts = Counter((line.page, round(line.x)) for line in lines)

    @cache
    def beside(page: int, x: int, reach: int, side: int) -> int:
        return sum(lefts[page, x + side * step] for step in range(4, reach))

    def hanging(line: Line, side: int) -> int:
        return beside(line.page, round(line.x), round(4.5 * line.size), side)

    starts = [at for at, line in enumerate(lines) if hanging(line, 1) > hanging(line, -1) or not hanging(line, -1)]
    return starts if 0.15 * len(lines) < len(starts) < 0.85 * len(lines) else []


def _by_spacing(lines: Sequence[Line]) -> list[int]:
    usual = median([b.y - a.y for a, b in pairwise(lines)] or [0])
    right = {
        left: max(line.right for line in lines if round(line.x / 50) == left)
        for left in {round(e.x / 50) for e in lines}
    }
    return [
        at
        for at, (last, line) in enumerate(pairwise(lines), 1)
        if line.y - last.y > 1.15 * usual
        or (
            last.ends_sentence
            and line.text[0].isupper()
            and (line.y < last.y or last.right < right[round(last.x / 50)] - 4 * last.size)
        )
    ]


def entries(lines: Sequence[Line]) -> list[Sequence[Line]]:
    """By their numbers or labels if they have any, else by their indents, else by the space between them."""
    starts = _by_number(lines)
    if len(starts) < len(lines) / 10:
        starts = [at for at, line in enumerate(lines) if _LABELLED.match(line.text)]
    if len(starts) < len(lines) / 10:
        starts = _by_indent(lines) or _by_spacing(lines)
    starts = [at for at in starts if not lines[at - 1].is_lead_in]  # the rest of the same printed line
    return [lines[a:b] for a, b in pairwise(sorted({0, *starts, len(lines)}))]
