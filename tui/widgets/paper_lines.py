"""A paper's blocks as lines of one width. Only the blocks that are asked for are wrapped."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

from rich._wrap import divide_line

from shortlist.library.records import Document, Stretch
from shortlist.model import Block, Highlight, Position
from shortlist.text.display import printable

_INDENTS = {"caption": 2, "other": 2, "reference": 2, "comment": 2}
_LABELS = 14  # characters to a line: a figure's labels have fewer, and are run together


class Placed(NamedTuple):
    highlight: Highlight
    stretch: Stretch  # it is empty for a comment that marks no words


class Line(NamedTuple):
    block: int
    start: int  # in the block's text. What stands beneath a block starts at its end
    text: str
    kind: str  # the block's; or "comment", or "space"

    @property
    def position(self) -> Position:
        return Position(self.block, self.start)

    @property
    def indent(self) -> int:
        return 0 if self.kind == "reference" and not self.start else _INDENTS.get(self.kind, 0)


def _wrapped(text: str, width: int) -> Iterator[tuple[int, str]]:
    start = 0
    for line in text.split("\n"):
        for a, b in pairwise([0, *divide_line(line, max(4, width)), len(line)]):
            yield start + a, line[a:b].rstrip()
        start += len(line) + 1


def _shown(block: Block) -> str:
    """As long as the block's text, so that places in one are places in the other."""
    text = block.text.replace("\t", " ")
    return text.replace("\n", " ") if len(text) < _LABELS * text.count("\n") else text


class PaperLines:
    def __init__(self, document: Document, width: int, placed: Sequence[Placed] = ()) -> None:
        self.document, self.width = document, width
        self._comments: defaultdict[int, list[Highlight]] = defaultdict(list)
        for highlight, stretch in placed:
            self._comments[stretch.end.block].append(highlight)
        self._lines: dict[int, list[Line]] = {}

    def of(self, number: int) -> list[Line]:
        """A block's lines, the comments on it, and the space beneath."""
        if number not in self._lines:
            blocks, block = self.document.blocks, self.document.blocks[number]
            width, end = self.width - _INDENTS.get(block.kind, 0), len(block.text)
            lines = [Line(number, start, text, block.kind) for start, text in _wrapped(_shown(block), width)]
            for each in self._comments[number]:
                said = printable(" ".join([each.comment, *(f"#{tag}" for tag in each.tags)])).expandtabs(4).strip()
                lines += [Line(number, end, text, "comment") for _, text in _wrapped(said, self.width - 2) if said]
            is_close = block.level > 2 or (block.kind == "reference" == blocks[min(number + 1, len(blocks) - 1)].kind)
            self._lines[number] = lines if is_close else [*lines, Line(number, end, "", "space")]
        return self._lines[number]

    def index(self, place: Position) -> int:
        """Of the line of its block that has `place`."""
        return max(
            at
            for at, line in enumerate(self.of(place.block))
            if not at or (line.start <= place.offset and line.kind not in ("space", "comment"))
        )

    def moved(self, block: int, index: int, by: int) -> tuple[int, int]:
        """The line that is `by` lines on, or the first or last of all."""
        index += by
        while index < 0 and block:
            index += len(self.of(block := block - 1))
        while index >= len(self.of(block)) and block + 1 < len(self.document.blocks):
            index, block = index - len(self.of(block)), block + 1
        return block, max(0, min(index, len(self.of(block)) - 1))

    def following(self, block: int, index: int, count: int) -> list[Line]:
        lines = self.of(block)[index : index + count]
        while len(lines) < count and (block := block + 1) < len(self.document.blocks):
            lines += self.of(block)[: count - len(lines)]
        return lines

    @cached_property
    def above(self) -> list[int]:
        """About how many lines come before each block, for the scroll bar."""
        return [0, *accumulate(len(block.text) // self.width + 2 for block in self.document.blocks)]

    @cached_property
    def page_starts(self) -> dict[int, list[tuple[int, int]]]:
        """By block, each place in it where a page is first met, with that page."""
        found, reached = defaultdict(list), 0
        for number, block in enumerate(self.document.blocks):
            for offset, page in ((0, block.page), *block.turns):
                if page > reached:
                    found[number].append((offset, reached := page))
        return found
