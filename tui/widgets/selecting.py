"""Moving the ends of a selection by sentences and words."""

import re
from collections.abc import Sequence
from itertools import pairwise

from shortlist.library.records import Stretch
from shortlist.model import Block, Position
from shortlist.text.language.sentences import sentence_starts


def sentences(blocks: Sequence[Block], number: int) -> list[Stretch]:
    text = blocks[number].text
    spans = ((a, a + len(text[a:b].rstrip())) for a, b in pairwise([*sentence_starts(text), len(text)]))
    return [Stretch(Position(number, a), Position(number, b)) for a, b in spans]


def words(blocks: Sequence[Block], number: int) -> list[Stretch]:
    spans = (found.span() for found in re.finditer(r"[\u3040-\u9fff]|[^\s\u3040-\u9fff]+", blocks[number].text))
    return [Stretch(Position(number, a), Position(number, b)) for a, b in spans]


def around(blocks: Sequence[Block], place: Position, *, by_word: bool) -> list[Stretch]:
    """The sentences or words of the block of `place`, and of its two neighbours."""
    numbers = range(max(0, place.block - 1), min(place.block + 2, len(blocks)))
    return [each for number in numbers for each in (words if by_word else sentences)(blocks, number)]


def stepped(blocks: Sequence[Block], selection: Stretch, by: int) -> Stretch:
    """The next sentence, or the previous."""
    if by > 0:
        return next(
            (each for each in around(blocks, selection.end, by_word=False) if each.start >= selection.end), selection
        )
    earlier = (
        each for each in reversed(around(blocks, selection.start, by_word=False)) if each.start < selection.start
    )
    return next(earlier, selection)


def with_end_moved(blocks: Sequence[Block], selection: Stretch, by: int, *, by_word: bool) -> Stretch:
    ends = [each.end for each in around(blocks, selection.end, by_word=by_word)]
    beyond = (
        [end for end in ends if end > selection.end]
        if by > 0
        else [e for e in reversed(ends) if selection.start < e < selection.end]
    )
    return selection._replace(end=beyond[0]) if beyond else selection


def with_start_moved(blocks: Sequence[Block], selection: Stretch, by: int) -> Stretch:
    starts = [each.start for each in around(blocks, selection.start, by_word=True)]
    beyond = (
        [s for s in starts if selection.start < s < selection.end]
        if by > 0
        else [s for s in reversed(starts) if s < selection.start]
    )
    return selection._replace(start=beyond[0]) if beyond else selection


def between(blocks: Sequence[Block], first: Position, second: Position) -> Stretch:
    """The whole words from one place to the other."""
    start, end = sorted((first, second))
    start = next((each.start for each in words(blocks, start.block) if each.end > start), start)
    return Stretch(
        start, max(start, next((each.end for each in reversed(words(blocks, end.block)) if each.start <= end), end))
    )
