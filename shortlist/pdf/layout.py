"""The lines of a paper's first page, with their places and type sizes."""

import ctypes
import re
from dataclasses import dataclass, replace
from math import hypot
from statistics import median_high
from typing import Any

import pypdfium2.raw as pdfium

from shortlist.pdf.text import repaired

_MOST_LINES = 400
_SAMPLES = 5  # letters of a line: asking pdfium about each one would double the time of an import
_BOLD = re.compile(rb"(?i)bold|black|demi|medi|heavy|cmbx|sfbx|[-.]b\b")


@dataclass(frozen=True, slots=True)
class Line:
    text: str
    start: int  # this and `end` are places in the page's text
    end: int
    size: float
    opening_size: float  # of its first letter
    x: float
    y: float  # of the baseline, from the top of the page, in points
    is_bold: bool


class FrontPage:
    def __init__(self, page: Any) -> None:
        self._page = page.get_textpage()
        self._text: str = self._page.get_text_range()
        _, bottom, _, self._top = page.get_bbox()
        self.height = self._top - bottom
        self.lines: list[Line] = []
        for found in list(re.finditer(r"[^\r\n]+", self._text))[:_MOST_LINES]:
            self._add(found)

    def _char(self, at: int) -> int:
        return int(pdfium.FPDFText_GetCharIndexFromTextIndex(self._page, at))

    def _size(self, char: int) -> float:
        """0 for a character that is not upright."""
        matrix = pdfium.FS_MATRIX()
        pdfium.FPDFText_GetMatrix(self._page, char, matrix)
        size = abs(pdfium.FPDFText_GetFontSize(self._page, char)) * hypot(matrix.c, matrix.d)
        return float(size) if abs(matrix.b) <= 0.2 * abs(matrix.a) else 0.0

    def _origin(self, char: int) -> tuple[float, float]:
        x, y = ctypes.c_double(), ctypes.c_double()
        pdfium.FPDFText_GetCharOrigin(self._page, char, x, y)
        return x.value, self._top - y.value

    def _add(self, found: re.Match[str]) -> None:
        signs = [found.start() + each.start() for each in re.finditer(r"\w", found[0][:100].partition("\ufffe")[0])]
        if not signs:
            return
        chars = [self._char(at) for at in signs[:: max(1, len(signs) // _SAMPLES)]]
        sizes = [self._size(char) for char in chars]
        size = max(sizes) if found[0].isupper() else median_high(sizes)  # small capitals come in two sizes
        if not size:
            return
        typical, font = chars[sizes.index(size)], ctypes.create_string_buffer(200)
        pdfium.FPDFText_GetFontInfo(self._page, typical, font, len(font), None)
        x, y = self._origin(chars[0])[0], self._origin(typical)[1]
        line = Line(repaired(found[0]).strip(), *found.span(), size, sizes[0], x, y, bool(_BOLD.search(font.value)))
        last = self.lines[-1] if self.lines else None
        if last and abs(last.y - y) < 0.6 * last.size and x > last.x and size < 1.15 * last.size:
            self.lines[-1] = replace(last, text=f"{last.text} {line.text}", end=line.end)  # it broke at a superscript
        else:
            self.lines.append(line)

    def without_marks(self, line: Line, separator: str) -> str:
        """A line's text with `separator` for each raised mark of a footnote or affiliation, and for each wide gap."""
        pieces, last_x = [], None
        for at in range(line.start, min(line.end, line.start + 400)):
            if (sign := self._text[at]).isspace():
                pieces.append(" ")
                continue
            x, y = self._origin(char := self._char(at))
            is_raised = 0.15 * line.size < line.y - y < line.size and self._size(char) < 0.9 * line.size
            is_apart = last_x is not None and x - last_x > 1.9 * line.size
            pieces.append(separator if is_raised else separator + sign if is_apart else sign)
            last_x = x
        return " ".join(repaired("".join(pieces)).split())
