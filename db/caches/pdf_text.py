"""A PDF's text as the cache takes it. A worker process makes it, and has no need of SQLite."""

from typing import NamedTuple

from shortlist.model import Block


class IndexedPassage(NamedTuple):
    """A paragraph, or a part of a long one. The texts are stems, separated by spaces."""

    prose: str  # of running text and captions, which may answer a question
    section: str  # of the heading above those
    rest: str  # of anything else, which only a search finds
    block: int
    start: int
    end: int


class PdfText(NamedTuple):
    blocks: list[Block]
    labels: list[str]  # the number that is printed on each page
    passages: list[IndexedPassage]  # those with prose come first
    references: str  # in the form that `references.cited_in` takes
    awaits: str  # "structure" while each page is one block, "tesseract" for a scan, and otherwise ""
