"""One PDF's text, and finding some words in it again. Only letters and digits count, so line breaks do no harm."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate, islice
from typing import NamedTuple

from rapidfuzz import fuzz

from shortlist.errors import ShortlistError
from shortlist.model import Block, Highlight, Position
from shortlist.pdf.text import repaired
from shortlist.text.display import counted

_LETTER = re.compile(r"[^\W_]")
_LEAD_IN = 40  # characters before a highlight, which are kept with it
_TELLING = 20  # letters: fewer could stand anywhere by chance
_ALIKE = 88  # percent, for a sentence that a new version has touched up
_MOST_TRIED = 2_000


class Stretch(NamedTuple):
    start: Position
    end: Position


def squeezed(text: str) -> str:
    """One lower-case character for each letter or digit."""
    return re.sub(r"[\W_]+", "", text).replace("İ", "I").lower().replace("ς", "σ")


def letter_places(text: str) -> list[int]:
    """Where each character of `squeezed(text)` is in `text`."""
    return [found.start() for found in _LETTER.finditer(text)]


class Document:
    """`labels` holds the number that is printed on each page."""

    def __init__(self, file: str, blocks: Sequence[Block], labels: Sequence[str]) -> None:
        self.file, self.blocks, self.labels = file, blocks, labels

    def page_at(self, place: Position) -> int:
        return self.blocks[place.block].page_at(place.offset)

    def check_page(self, page: int) -> None:
        if not 1 <= page <= len(self.labels):
            raise ShortlistError(f"There is no page {page}. The PDF has {counted(len(self.labels), 'page')}.")

    def printed_page(self, page: int) -> str:
        return self.labels[page - 1]

    def page_printed_as(self, label: str) -> int | None:
        return self.labels.index(label) + 1 if label in self.labels else None

    def start_of_page(self, page: int) -> Position:
        """Of the first page from `page` on that has text."""
        for number, block in enumerate(self.blocks):
            for offset, begun in ((0, block.page), *block.turns):
                if begun >= page:
                    return Position(number, offset)
        return Position(max(0, len(self.blocks) - 1), 0)

    def pages(self) -> list[list[str]]:
        """The paragraphs of each page. One that goes on overleaf is cut there."""
        pages: list[list[str]] = [[] for _ in self.labels]
        for block in self.blocks:
            starts = [(0, block.page), *block.turns]
            for (start, page), (end, _) in zip(starts, [*block.turns, (len(block.text), 0)], strict=True):
                pages[page - 1].append(block.text[start:end].strip())
        return pages

    @cached_property
    def outline(self) -> list[int]:
        """The number of each block that heads a section."""
        return [number for number, block in enumerate(self.blocks) if block.kind == "heading" and block.level]

    def section_at(self, block: int) -> str:
        above = bisect_right(self.outline, block)
        return self.blocks[self.outline[above - 1]].text.rstrip(".:") if above else ""

    @cached_property
    def _reached(self) -> list[int]:
        """How many characters come before each block, up to the references that end the paper proper."""
        half = len(self.blocks) // 4
        last = next((n for n, b in enumerate(self.blocks) if b.kind == "reference" and n > half), len(self.blocks))
        return [0, *accumulate(len(block.text) for block in self.blocks[: max(1, last - (last < len(self.blocks)))])]

    def percent_at(self, place: Position) -> int:
        """How much of the paper comes before `place`. Its references and appendices do not count."""
        before = self._reached[min(place.block, len(self._reached) - 1)] + place.offset
        return min(100, 100 * before // max(1, self._reached[-1]))

    def text_of(self, stretch: Stretch) -> str:
        (first, start), (last, end) = stretch
        texts = [block.text for block in self.blocks[first : last + 1]]
        texts[-1] = texts[-1][:end]
        return " ".join(" ".join([texts[0][start:], *texts[1:]]).split())

    def highlight(self, stretch: Stretch, colour: str = "", comment: str = "") -> Highlight:
        """What would be stored if the user marked `stretch`."""
        (block, offset), page = stretch.start, self.page_at(stretch.start)
        label = "" if self.printed_page(page) == str(page) else self.printed_page(page)
        before = " ".join(self.blocks[block].text[max(0, offset - _LEAD_IN) : offset].split())
        return Highlight(page, self.text_of(stretch), comment, colour, "highlight", self.file, label, (), before)

    @cached_property
    def _letters(self) -> tuple[str, list[int]]:
        """Those of the whole paper, and where each block's start among them."""
        parts = [squeezed(block.text) for block in self.blocks]
        return "".join(parts), [0, *accumulate(map(len, parts))]

    def _position(self, letter: int) -> Position:
        starts = self._letters[1]
        block = bisect_right(starts, letter) - 1
        found = next(islice(_LETTER.finditer(self.blocks[block].text), letter - starts[block], None))
        return Position(block, found.start())

    def _letters_before(self, place: Position) -> int:
        return self._letters[1][place.block] + bisect_left(letter_places(self.blocks[place.block].text), place.offset)

    def _occurrences(self, wanted: str) -> Iterator[int]:
        at = -1
        while (at := self._letters[0].find(wanted, at + 1)) >= 0:
            yield at

    def find(self, text: str, page: int = 1, before: str = "") -> Stretch | None:
        """Where `text` is: after the words `before`, or else nearest to `page`. A few of its letters may differ."""
        whole, wanted, lead_in = self._letters[0], squeezed(repaired(text)), squeezed(before)
        if not wanted or not whole:
            return None
        begins = self._letters_before(self.start_of_page(page))
        starts = sorted(self._occurrences(wanted), key=lambda at: abs(at - begins))[:_MOST_TRIED]
        if len(starts) > 1 or (starts and len(wanted) < _TELLING):
            led_up_to = [at for at in starts if lead_in and whole.endswith(lead_in, 0, at)]
            on_page = [at for at in sorted(starts[:200]) if self.page_at(self._position(at)) == page]
            is_by_chance = len(wanted) < _TELLING and lead_in
            starts = (
                [at for at in on_page if at in led_up_to] or led_up_to or on_page or ([] if is_by_chance else starts)
            )
        if starts:
            return self._stretch(starts[0], starts[0] + len(wanted), text.strip())
        alike = fuzz.partial_ratio_alignment(wanted, whole, score_cutoff=_ALIKE) if len(wanted) >= _TELLING else None
        return (
            self._stretch(alike.dest_start, alike.dest_end, text.strip())
            if alike and len(wanted) < len(whole)
            else None
        )

    def _stretch(self, first: int, end: int, text: str) -> Stretch:
        """It takes in the brackets and the full stop that `text` has around its letters."""
        start, last, places = self._position(first), self._position(end - 1), letter_places(text)
        opening, closing = text[: places[0]], text[places[-1] + 1 :]
        has_opening = self.blocks[start.block].text.endswith(opening, 0, start.offset)
        has_closing = self.blocks[last.block].text.startswith(closing, last.offset + 1)
        return Stretch(
            Position(start.block, start.offset - (len(opening) if has_opening else 0)),
            Position(last.block, last.offset + 1 + (len(closing) if has_closing else 0)),
        )

    def place_of(self, highlight: Highlight) -> Stretch | None:
        return self.find(highlight.text, highlight.page, highlight.before)
