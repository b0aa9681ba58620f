"""Writing highlights into a copy of a PDF as real annotations. It runs only in a worker process."""

import ctypes
from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from shortlist.model import COLOURS, Highlight
from shortlist.pdf.annotations import Box, highlights_on
from shortlist.pdf.document import letter_places, squeezed
from shortlist.pdf.extraction import limit_memory
from shortlist.pdf.text import repaired
from shortlist.record.marks import mark_of

_KINDS = {"underline": pdfium.FPDF_ANNOT_UNDERLINE, "strikeout": pdfium.FPDF_ANNOT_STRIKEOUT}
_SHORTEST_PIECE = 8  # letters, of a highlight that a figure, a footnote or the end of a page interrupts
_PAGES_ON = 3
_FINE = 100  # steps to a point, when a scan's words are laid over its picture


class _Words:
    """The letters of one page, each with pdfium's number for it."""

    def __init__(self, page: Any) -> None:
        self.page, self._text = page, page.get_textpage()
        codes = (pdfium.FPDFText_GetUnicode(self._text, at) for at in range(self._text.count_chars()))
        self._signs = [chr(code) if code < 0xD800 or 0xE000 <= code <= 0x10FFFF else " " for code in codes]
        spelled = [(at, each) for at, sign in enumerate(self._signs) for each in squeezed(repaired(sign))]
        self._chars, self.letters = [at for at, _ in spelled], "".join(each for _, each in spelled)

    def find(self, wanted: str, lead_in: str, start: int) -> tuple[int, int]:
        """Where the longest beginning of `wanted` is, and how long that is."""
        if (at := self.letters.find(lead_in + wanted)) >= 0:
            return at + len(lead_in), len(wanted)
        length = next((n for n in range(len(wanted), 0, -1) if wanted[:n] in self.letters), 0)
        at = self.letters.find(wanted[:length], start)
        return at if at >= 0 else self.letters.find(wanted[:length]), length

    def boxes(self, first: int, length: int, opening: str, closing: str) -> Iterator[Box]:
        """One for each line. They take in the brackets and the full stop around the letters."""
        start, end = self._chars[first], self._chars[first + length - 1] + 1
        start -= len(opening) if "".join(self._signs[max(0, start - len(opening)) : start]) == opening else 0
        end += len(closing) if "".join(self._signs[end : end + len(closing)]) == closing else 0
        line: Box | None = None
        for at in range(start, end):
            left, bottom, right, top = box = self._text.get_charbox(at, loose=True)
            if self._signs[at].isspace() or left == right:
                continue
            size = max(top - bottom, right - left)
            is_sideways = self.page.get_rotation() % 180
            if line and (abs(left - line[0]) if is_sideways else abs(bottom - line[1])) < 0.7 * size:
                line = min(line[0], left), min(line[1], bottom), max(line[2], right), max(line[3], top)
            else:
                yield from filter(None, [line])
                line = box
        yield from filter(None, [line])


def _laid_over(box: Box, layer: Any, page: Any) -> Box:
    """A box of a scan's layer of words, on the scanned page itself, which may be turned or cropped."""
    (width, height), corners = layer.get_size(), list[tuple[float, float]]()
    for x, y in (box[:2], box[2:]):
        across, up = ctypes.c_double(), ctypes.c_double()
        fine = (round(_FINE * each) for each in (width, height, 0, x, height - y))
        pdfium.FPDF_DeviceToPage(page, 0, 0, *fine, across, up)
        corners.append((across.value, up.value))
    xs, ys = zip(*corners, strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def _annotate(page: Any, highlight: Highlight, boxes: Sequence[Box], comment: str) -> None:
    kind = _KINDS.get(highlight.kind, pdfium.FPDF_ANNOT_HIGHLIGHT) if boxes else pdfium.FPDF_ANNOT_TEXT
    annotation, (edge, _, _, head) = pdfium.FPDFPage_CreateAnnot(page, kind), page.get_bbox()
    colour = bytes.fromhex((highlight.colour if len(highlight.colour) == 7 else COLOURS["yellow"])[1:])
    pdfium.FPDFAnnot_SetColor(annotation, pdfium.FPDFANNOT_COLORTYPE_Color, *colour, 255)
    for left, bottom, right, top in boxes:
        quad = pdfium.FS_QUADPOINTSF(left, top, right, top, left, bottom, right, bottom)
        pdfium.FPDFAnnot_AppendAttachmentPoints(annotation, quad)
    lefts, bottoms, rights, tops = zip(*boxes or [(edge + 8, head - 28, edge + 28, head - 8)], strict=True)
    pdfium.FPDFAnnot_SetRect(annotation, pdfium.FS_RECTF(min(lefts), max(tops), max(rights), min(bottoms)))
    pdfium.FPDFAnnot_SetFlags(annotation, pdfium.FPDF_ANNOT_FLAG_PRINT)
    if comment:
        text = ctypes.create_string_buffer(f"{comment}\0".encode("utf-16-le", "replace"))
        pdfium.FPDFAnnot_SetStringValue(annotation, b"Contents", ctypes.cast(text, ctypes.POINTER(ctypes.c_ushort)))
    pdfium.FPDFPage_CloseAnnot(annotation)


def _pieces(highlight: Highlight, words: "_Pages") -> dict[int, list[Box]]:
    """The boxes on each page. There are none unless nearly all the words are found."""
    text, found = highlight.text, dict[int, list[Box]]()
    wanted, places, lead_in = squeezed(text), letter_places(text), squeezed(highlight.before)
    done, missed, page, start = 0, 0, highlight.page, 0
    while done < len(wanted) and missed <= 3 + len(wanted) // 10:
        enough = min(_SHORTEST_PIECE, len(wanted) - done)
        pages = range(page, min(page + (_PAGES_ON if done else 1), len(words) + 1))
        tried = [(n, *words[n].find(wanted[done:], "" if done else lead_in, start if n == page else 0)) for n in pages]
        best, at, length = max(tried, key=lambda each: each[2], default=(page, 0, 0))
        if length < enough:
            done, missed = done + 1, missed + 1
            continue
        around = "" if done else text[: places[0]], text[places[-1] + 1 :] if done + length == len(wanted) else ""
        found.setdefault(best, []).extend(words[best].boxes(at, length, *around))
        done, page, start = done + length, best, at + length
    return found if done == len(wanted) else {}


class _Pages(dict[int, _Words]):
    """Each page's words by its number, read when they are first asked for."""

    def __init__(self, document: Any) -> None:
        self._document = document

    def __len__(self) -> int:
        return len(self._document)

    def __missing__(self, number: int) -> _Words:
        return self.setdefault(number, _Words(self._document[number - 1]))


def _held(source: str, pages: set[int]) -> list[tuple[tuple[int, ...], Highlight]]:
    """The marks that the file has already. Reading them changes them, so it is done in a copy of its own."""
    with closing(pypdfium2.PdfDocument(source)) as document:
        read = [(document[n - 1], n) for n in pages if 0 < n <= len(document)]
        return [each for page, n in read for each in highlights_on(page, page.get_textpage(), n, "").items()]


def write(
    source: str, layer: bytes, highlights: Sequence[Highlight], superseded: set[str], target: str
) -> list[Highlight]:
    """Returns the highlights whose words were not found. Each of those becomes a comment that quotes them."""
    limit_memory()
    marks = _held(source, {each.page for each in highlights} | {int(mark.split()[0]) for mark in superseded})
    held, lost = {(mark_of(each), each.colour) for _, each in marks if mark_of(each) not in superseded}, []
    stale = {(each.page, at) for places, each in marks if mark_of(each) in superseded for at in places}
    with closing(pypdfium2.PdfDocument(source)) as document:
        for number, at in sorted(stale, reverse=True):
            pdfium.FPDFPage_RemoveAnnot(document[number - 1], at)
        words = _Pages(pypdfium2.PdfDocument(layer) if layer else document)
        for each in highlights:
            if (mark_of(each), each.colour) in held:
                continue
            pieces = _pieces(each, words)
            for order, (number, boxes) in enumerate(pieces.items()):
                page = document[number - 1] if layer else words[number].page
                boxes = [_laid_over(box, words[number].page, page) for box in boxes] if layer else boxes
                _annotate(page, each, boxes, "" if order else each.comment)
            if not pieces:
                lost += [each] if each.text else []
                said = "\n\n".join(filter(None, [each.text and f"“{each.text}”", each.comment]))
                _annotate(document[max(1, min(each.page, len(document))) - 1], each, [], said)
        document.save(target)
    return lost
