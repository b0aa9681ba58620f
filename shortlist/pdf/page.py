"""The lines of one page, with their places and their type, as pdfium tells them."""

import ctypes
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise
from math import hypot
from typing import Any

import pypdfium2.raw as pdfium

from shortlist import limits
from shortlist.pdf.structure.chunks import CAPTION
from shortlist.pdf.structure.line import BROKEN, Line
from shortlist.pdf.text import repaired

_LINE = re.compile(rf"[^\s{BROKEN}][^\r\n{BROKEN}]*{BROKEN}?")
_WORD = re.compile(r"[^\W\d_]{2,}")
_LEAD_IN_END = re.compile(r"(?<=[^\W\d_]{2}|\w\))[.:?](?= *[^\s.])|(?<=\w) ?[—:]")
_BEFORE_A_CAPITAL = re.compile(r"(?<=[^\W\d_]{2})(?= [A-Z])")
_OTHER_SPACE = re.compile("[\t\xa0\u2000-\u200a\u202f]")
_LABEL = re.compile(r"Figure \d+")
_FONT_SUBSET = re.compile(r"^[A-Z]{6}\+|\+\w\w$")
_UNSPACED = re.compile(r"\S+")
_HIDDEN = "\ufdd0"  # a noncharacter. It stands for a hidden one, so that the others keep their places in the text
_SPACE = 0.15  # of the type's size: a narrower gap is inside a word
_TURNS = {0: (1, 0, 0, -1), 90: (0, 1, 1, 0), 180: (-1, 0, 0, 1), 270: (0, -1, -1, 0)}

Type = tuple[float, str]  # size and font. The size is 0 for a character that is not upright


class Page:
    """A few letters stand for each line: asking pdfium about them all would take longer than the rest of an import."""

    def __init__(self, page: Any, text_page: Any, number: int, *, splits_lead_ins: bool = True) -> None:
        self._handle, self._number, self._kept = text_page.raw, number, text_page
        self.text = _OTHER_SPACE.sub(" ", text_page.get_text_range()[: limits.ABSTRACT_CHARS])
        self._doubles = [found.start() for found in re.finditer("[\U00010000-\U0010ffff]", self.text)]  # in UTF-16
        self._is_aligned = len(self.text) + len(self._doubles) == text_page.count_chars()
        self._turn = _TURNS[page.get_rotation()]
        left, bottom, right, top = page.get_bbox()
        corners = [self._turned(left, bottom), self._turned(right, top)]
        self._left, self._top = min(x for x, _ in corners), min(y for _, y in corners)
        self.height = max(y for _, y in corners) - self._top
        self._matrix, self._box, self._name = pdfium.FS_MATRIX(), pdfium.FS_RECTF(), ctypes.create_string_buffer(128)
        self._x, self._y = ctypes.c_double(), ctypes.c_double()
        self._fonts: dict[bytes, str] = {}
        self.has_sideways_caption = False
        if number == 1:
            self._blank_hidden_words()
        self.lines = self._upright() if splits_lead_ins else list(self._joined())
        for line in self.lines:
            line.text = line.text.replace(_HIDDEN, "")

    def _blank_hidden_words(self) -> None:
        """Take out white words that use no room between two dark ones. Some publishers hide a record in the title."""
        for line in _LINE.finditer(self.text):
            words = _UNSPACED.finditer(self.text, *line.span())
            runs = [
                (is_white, list(run)) for is_white, run in groupby(words, lambda word: self._is_white(word.start()))
            ]
            for (_, before), (is_white, _), (_, after) in zip(runs, runs[1:], runs[2:], strict=False):
                start, end = before[-1].end(), after[0].start()
                gap, size = self._origin(end)[0] - self._right(start - 1), self._type(end)[0]
                if is_white and abs(gap) < size:
                    blank = (" " if gap > _SPACE * size else "").ljust(end - start, _HIDDEN)
                    self.text = self.text[:start] + blank + self.text[end:]

    def _is_white(self, at: int) -> bool:
        red, green, blue, alpha = (ctypes.c_uint() for _ in range(4))
        pdfium.FPDFText_GetFillColor(self._handle, self.char(at), red, green, blue, alpha)
        return red.value == green.value == blue.value == 255

    def _upright(self) -> list[Line]:
        lines = [part for line in self._joined() for part in self._at_lead_in(line)]
        for line, following in pairwise(lines):
            # Some journals print a caption's label over a hidden copy of its first line.
            if (label := _LABEL.search(line.text, 1)) and following.text[:8] == line.text[:8] and line.x == following.x:
                line.text, line.is_uniform = f"{label[0]}.", False
        return lines

    def _turned(self, x: float, y: float) -> tuple[float, float]:
        a, b, c, d = self._turn
        return a * x + b * y, c * x + d * y

    def char(self, at: int) -> int:
        """pdfium's number for the character at a place in the text."""
        at += bisect_left(self._doubles, at)
        return at if self._is_aligned else int(pdfium.FPDFText_GetCharIndexFromTextIndex(self._handle, at))

    def _type(self, at: int) -> Type:
        char, matrix = self.char(at), self._matrix
        pdfium.FPDFText_GetMatrix(self._handle, char, matrix)
        along, across = self._turned(matrix.a, matrix.b)
        size = abs(pdfium.FPDFText_GetFontSize(self._handle, char)) * hypot(matrix.c, matrix.d)
        pdfium.FPDFText_GetFontInfo(self._handle, char, self._name, len(self._name), None)
        if (name := self._name.value) not in self._fonts:
            self._fonts[name] = _FONT_SUBSET.sub("", name.decode("latin-1"))
        return round(size, 2) if abs(across) <= 0.2 * abs(along) else 0.0, self._fonts[name]

    def _origin(self, at: int) -> tuple[float, float]:
        pdfium.FPDFText_GetCharOrigin(self._handle, self.char(at), self._x, self._y)
        x, y = self._turned(self._x.value, self._y.value)
        return x - self._left, y - self._top

    def _right(self, at: int) -> float:
        pdfium.FPDFText_GetLooseCharBox(self._handle, self.char(at), box := self._box)
        return max(self._turned(box.left, box.top)[0], self._turned(box.right, box.bottom)[0]) - self._left

    def _line(self, start: int, end: int) -> Line | None:
        text = self.text[start:end].rstrip()
        words = [found.start() for found in _WORD.finditer(self.text, start, end)] or [start]
        types = {at: self._type(at) for at in (words[0], words[len(words) // 2], words[-1])}
        if len(set(types.values())) > 1:
            types |= {at: self._type(at) for at in words[1 :: max(1, len(words) // 7)]}
        usual = Counter(types.values()).most_common(1)[0][0] if len(set(types.values())) > 1 else types[words[0]]
        if not usual[0]:
            return None
        typical = next(at for at, each in types.items() if each == usual)
        x, y, right = self._origin(start)[0], self._origin(typical)[1], self._right(start + len(text) - 1)
        is_uniform = all(font == usual[1] for _, font in types.values())
        return Line(text, self._number, start, end, x, max(right, x), y, *usual, types[words[0]][0], is_uniform)

    def _joined(self) -> Iterator[Line]:
        """pdfium ends a line at each superscript, and at a wide gap."""
        last = None
        for found in _LINE.finditer(self.text):
            if not (line := self._line(*found.span())):
                self.has_sideways_caption |= bool(CAPTION.search(found[0]))
                continue
            near = 0.6 * max(line.size, last.size) if last else 0
            if last and abs(last.y - line.y) < near and -3 * near < line.x - last.right < 5 * near and line.x > last.x:
                longer = max(last, line, key=lambda each: len(each.text) if _WORD.search(each.text) else 0)
                gap = " " if line.x - last.right > _SPACE * longer.size else ""
                is_mixed = last.font != line.font and _WORD.search(last.text) and _WORD.search(line.text)
                last.is_uniform = last.is_uniform and line.is_uniform and not is_mixed
                last.text, last.end, last.right = last.text + gap + line.text, line.end, max(last.right, line.right)
                last.y, last.size, last.font = longer.y, longer.size, longer.font
                continue
            if last:
                yield last
            last = line
        if last:
            yield last

    def _at_lead_in(self, line: Line) -> Iterator[Line]:
        """The line, or else the words in another font that open it, and then the rest."""
        opening = None if line.is_uniform or CAPTION.match(line.text) else _WORD.search(self.text, line.start, line.end)
        if opening and (opening.group()[0].isupper() or line.font != self._type(opening.start())[1]):
            font = self._type(opening.start())[1]
            ends = list(_LEAD_IN_END.finditer(self.text, opening.end(), line.end))
            if font != line.font and replace(line, font=font).is_bold:  # bold words need no full stop to end them
                ends = sorted(
                    [*ends, *_BEFORE_A_CAPITAL.finditer(self.text, opening.end(), line.end)], key=re.Match.end
                )
            for found in ends:
                following = _WORD.search(self.text, found.end(), line.end)
                if not following or self._type(found.start() - 2)[1] != font:
                    break
                rest = found.end() + (self.text[found.end()] == " ")
                if self._type(following.start())[1] != font and "\n" not in self.text[line.start : rest + 1]:
                    lead, other = self._line(line.start, found.end()), self._line(rest, line.end)
                    if lead and other and other.text.strip():
                        lead.is_lead_in, lead.font, lead.is_uniform = True, font, True
                        other.text, other.x, other.right = line.text[rest - line.start :].strip(), line.x, line.right
                        yield from (lead, other)
                        return
        yield line

    def without_marks(self, line: Line, separator: str) -> str:
        """A line's text with `separator` for each raised mark of a footnote or affiliation, and for each wide gap."""
        pieces, last_x = [], None
        shown = [at for at in range(line.start, line.end) if self.text[at] != _HIDDEN]
        for at in shown[:400]:
            if (sign := self.text[at]).isspace():
                pieces.append(" ")
                continue
            x, y = self._origin(at)
            is_raised = 0.15 * line.size < line.y - y < line.size and self._type(at)[0] < 0.9 * line.size
            is_apart = last_x is not None and x - last_x > 1.9 * line.size
            pieces.append(separator if is_raised else separator + sign if is_apart else sign)
            last_x = x
        return " ".join(repaired("".join(pieces)).split())


def sideways_lines(page: Any, number: int) -> list[Line]:
    """The lines of a table or figure that is turned on its side. Only pdfium's copy of the page is turned."""
    rotation = page.get_rotation()
    page.set_rotation((rotation + 90) % 360)
    lines = Page(page, page.get_textpage(), number).lines
    page.set_rotation(rotation)
    return lines
