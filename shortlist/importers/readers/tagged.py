"""Formats that put a tag before each line. Records are cut apart here, so a missing end tag loses nothing."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise

from shortlist.importers.source import Source

Line = tuple[str | None, str]  # no tag on a line that continues the one before


class Tagged:
    """One record: each tag's lines."""

    def __init__(self, lines: dict[str, list[str]]) -> None:
        self.tags = lines

    def lines(self, *tags: str) -> list[str]:
        """Those of the first tag that has any."""
        return next((self.tags[tag] for tag in tags if any(self.tags.get(tag, ()))), [])

    def first(self, *tags: str) -> str:
        return next(filter(None, self.lines(*tags)), "").strip()

    def text(self, *tags: str) -> str:
        return "\n".join(self.lines(*tags)).strip()


def opens_with(source: Source, start: re.Pattern[str]) -> bool:
    """Whether a record starts in the file, and not as a quotation in a BibTeX entry's note."""
    found = start.search(source.head)
    return bool(found) and not re.search(r"(?m)^@\w+[{(]", source.head[: found.start() if found else 0])


def _up_to_each_end_tag(lines: Iterable[Line]) -> Iterator[dict[str, list[str]]]:
    tags: dict[str, list[str]] = {}
    current = None
    for tag, value in lines:
        if tag == "ER":
            yield tags
            tags, current = {}, None
        elif current := tag or current:
            tags.setdefault(current, []).append(value)
    yield tags


def records(source: Source, start: re.Pattern[str], split: Callable[[str], Line]) -> Iterator[tuple[str, Tagged]]:
    """Each record with its place. `start` finds a record's first line, and `split` separates a line from its tag."""
    text, number, counted = source.text, 1, 0
    starts = sorted({0, *(found.start() for found in start.finditer(text))})
    for begin, end in pairwise([*starts, len(text)]):
        number, counted = number + text.count("\n", counted, begin), begin
        source.share_read = begin / len(text)
        for order, tags in enumerate(_up_to_each_end_tag(map(split, text[begin:end].split("\n")))):
            # Outside a record lie headers and footers, or else a record that has lost its first line.
            if len(tags) > 2 or (order == 0 and start.match(text, begin)):
                yield f"line {number}", Tagged(tags)
