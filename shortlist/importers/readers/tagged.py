"""Formats that put a tag before each line. Records are cut apart here, so a missing end tag loses nothing."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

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


class _EveryTag(dict[str, str]):
    """Makes rispy keep each tag under its own name, with all its lines."""

    def __missing__(self, tag: str) -> str:
        return tag

    def __contains__(self, tag: object) -> bool:
        return True


def opens_with(source: Source, start: re.Pattern[str]) -> bool:
    """A record starts in the file, and not as a quotation in a BibTeX entry's note."""
    found = start.search(source.head)
    return bool(found) and not re.search(r"(?m)^@\w+[{(]", source.head[: found.start() if found else 0])


def records(source: Source, start: re.Pattern[str], split: Callable[[str], Line]) -> Iterator[tuple[str, Tagged]]:
    """Each record with its place. `start` finds a record's first line, and `split` parts a line from its tag."""
    from rispy import RisParser

    class Parser(RisParser):  # type: ignore[misc]
        START_TAG = ""

        def parse_line(self, line: str) -> Line:
            return split(line) if line != "\n" else ("ER", "")

    parser = Parser(mapping=_EveryTag(), list_tags=_EveryTag(), delimiter_tags_mapping={})
    text, number, counted = source.text, 1, 0
    starts = sorted({0, *(found.start() for found in start.finditer(text))})
    for begin, end in zip(starts, [*starts[1:], len(text)], strict=False):
        number, counted = number + text.count("\n", counted, begin), begin
        source.share_read = begin / len(text)
        for order, parsed in enumerate(parser.parse_lines(iter(["", *text[begin:end].split("\n"), "\n"]))):
            tags = {tag: lines for tag, lines in parsed.items() if tag}
            # Outside a record lie headers and footers, or else a record that has lost its first line.
            if len(tags) > 2 or (order == 0 and start.match(text, begin)):
                yield f"line {number}", Tagged(tags)
