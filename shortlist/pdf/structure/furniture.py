"""What is printed on a page and is no part of the paper: running heads, page numbers and line numbers."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise
from statistics import median

from shortlist.pdf.structure.line import Line

_EDGE_LINES = 3  # at the top of a page, and at its foot
_NUMBERED = re.compile(r"^(\d{1,4})(?: |$)")
_AT_AN_END = re.compile(r"(?i)^(?:page )?(\d{1,5})\b(?![.,:]\d)|(?<![\w.:/,–-])(\d{1,5})$|\b(\d{1,4}) ?(?:of|/) ?\d+$")


def _at_the_edges(page: Sequence[Line]) -> list[Line]:
    heights = sorted({round(line.y / 3) for line in page})
    outermost = {*heights[:_EDGE_LINES], *heights[-_EDGE_LINES:]}
    return [line for line in page if round(line.y / 3) in outermost]


def _without_line_numbers(page: list[Line]) -> list[Line]:
    """Manuscripts under review count their lines in the margin."""
    numbers = [int(found[1]) for line in page if (found := _NUMBERED.match(line.text))]
    if sum(b == a + 1 for a, b in pairwise(numbers)) < max(15, 0.4 * len(page)):
        return page
    for line in page:
        line.text = _NUMBERED.sub("", line.text)
    return [line for line in page if line.text]


def page_labels(pages: Sequence[Sequence[Line]]) -> list[str]:
    """The number that is printed on each page, if most pages agree on how it runs. Else none."""
    votes: Counter[int] = Counter()
    for number, page in enumerate(pages, 1):
        printed = (each for line in _at_the_edges(page) for found in _AT_AN_END.findall(line.text) for each in found)
        votes.update({int(each) - number for each in printed if each})
    offset, agreeing = max(votes.items(), key=lambda vote: (vote[1], -abs(vote[0])), default=(0, 0))
    is_sure = agreeing >= max(2, len(pages) / 2)
    return [str(n + offset) if n + offset > 0 else "" for n in range(1, len(pages) + 1)] if is_sure else []


def without_furniture(pages: Sequence[list[Line]]) -> list[list[Line]]:
    """A line is a running head if it stands at the edge of other pages too, at the same height and digits aside."""
    pages = list(map(_without_line_numbers, pages))
    edges, seen = list(map(_at_the_edges, pages)), defaultdict(list)
    for line in (line for edge in edges for line in edge):
        seen[re.sub(r"[\W\d]+", "", line.text)].append(line)
    least, dropped = 2 if len(pages) < 8 else 3, set()
    for words, lines in seen.items():
        heights = Counter(round(line.y / 6) for line in {line.page: line for line in lines}.values())
        largest = 1.2 * median(line.size for line in lines)  # a title may have its running head's words
        for line in (line for line in lines if line.size <= largest):
            is_repeated = sum(heights[round(line.y / 6) + step] for step in (-1, 0, 1)) >= least
            if (is_repeated and (words or len(line.text) < 12)) or (len(words) > 20 and len(lines) > 3):
                dropped.add(id(line))
    return [[line for line in page if id(line) not in dropped] for page in pages]
