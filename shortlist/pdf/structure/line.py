"""One printed line."""

import re
from dataclasses import dataclass

_BOLD = re.compile(r"(?i)bold|black|demi|medi|heavy|cmbx|sfbx|[-.]bi?\b")
_ITALIC = re.compile(r"(?i)ital|obli|cmti|sfti|[-.]b?it?\b")
_SENTENCE_END = re.compile(r"""(?<!et al)(?<!e\.g)(?<!i\.e)[.!?:][)\]"”’']*(?:\s?\[?\d[\d,–\- ]*\]?)?$""")
BROKEN = "\ufffe"  # pdfium puts it for a hyphen at a line's end


@dataclass(slots=True)
class Line:
    """Places are in points from the top left of the page as it is shown."""

    text: str
    page: int  # from 1
    start: int  # this and `end` are places in the page's text
    end: int
    x: float
    right: float
    y: float  # of the baseline
    size: float
    font: str  # of most of its letters
    opening_size: float = 0  # of its first letter
    is_uniform: bool = True  # in one font from start to end
    is_lead_in: bool = False  # a few words in a font of their own, which the rest of the printed line follows

    @property
    def is_bold(self) -> bool:
        return bool(_BOLD.search(self.font))

    @property
    def is_italic(self) -> bool:
        return bool(_ITALIC.search(self.font))

    @property
    def ends_sentence(self) -> bool:
        return bool(_SENTENCE_END.search(self.text[-24:]))

    def has_size_of(self, size: float) -> bool:
        return abs(self.size - size) <= 0.04 * size
