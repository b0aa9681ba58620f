"""The highlights, underlines and comments that a viewer has saved in a PDF."""

import ctypes
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pypdfium2.raw as pdfium

from shortlist import limits
from shortlist.model import Highlight
from shortlist.pdf.text import repaired
from shortlist.text.language.folding import letters
from shortlist.text.markup.html_notes import as_markdown

_MARKS = {
    pdfium.FPDF_ANNOT_HIGHLIGHT: "highlight",
    pdfium.FPDF_ANNOT_UNDERLINE: "underline",
    pdfium.FPDF_ANNOT_SQUIGGLY: "underline",
    pdfium.FPDF_ANNOT_STRIKEOUT: "strikeout",
}
_NOT_THE_READERS = (pdfium.FPDF_ANNOT_LINK, pdfium.FPDF_ANNOT_POPUP, pdfium.FPDF_ANNOT_WIDGET)
Box = tuple[float, float, float, float]  # left, bottom, right, top


def _string(annotation: Any, key: bytes) -> str:
    size = pdfium.FPDFAnnot_GetStringValue(annotation, key, None, 0)
    buffer = ctypes.create_string_buffer(size)
    pdfium.FPDFAnnot_GetStringValue(annotation, key, ctypes.cast(buffer, ctypes.POINTER(ctypes.c_ushort)), size)
    text = buffer.raw[:-2].decode("utf-16-le", "replace").replace("\r\n", "\n").replace("\r", "\n")
    return repaired(text[: limits.ABSTRACT_CHARS]).strip()


def _comment(annotation: Any) -> str:
    """Its plain text, or else its rich text. A review's state, such as "Accepted", is no comment."""
    if pdfium.FPDFAnnot_HasKey(annotation, b"State"):
        return ""
    if (plain := _string(annotation, b"Contents")) or not (rich := _string(annotation, b"RC")):
        return plain
    return as_markdown(re.sub(r"^<\?xml[^>]*>", "", rich))


def _answered(page: Any, annotation: Any) -> int | None:
    """The place on the page of the annotation that this one is a reply to."""
    if not (parent := pdfium.FPDFAnnot_GetLinkedAnnot(annotation, b"IRT")):
        return None
    place = int(pdfium.FPDFPage_GetAnnotIndex(page, parent))
    pdfium.FPDFPage_CloseAnnot(parent)
    return place


def _colour(annotation: Any) -> str:
    # pdfium tells the colour only of a mark with no appearance of its own. This changes its copy, not the file.
    pdfium.FPDFAnnot_SetAP(annotation, pdfium.FPDF_ANNOT_APPEARANCEMODE_NORMAL, None)
    parts = [ctypes.c_uint() for _ in "rgba"]
    is_known = pdfium.FPDFAnnot_GetColor(annotation, pdfium.FPDFANNOT_COLORTYPE_Color, *parts)
    return "#" + "".join(f"{part.value:02x}" for part in parts[:3]) if is_known else ""


def _boxes(annotation: Any) -> Iterator[Box]:
    for number in range(pdfium.FPDFAnnot_CountAttachmentPoints(annotation)):
        pdfium.FPDFAnnot_GetAttachmentPoints(annotation, number, quad := pdfium.FS_QUADPOINTSF())
        xs, ys = (quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1, quad.y2, quad.y3, quad.y4)
        yield min(xs), min(ys), max(xs), max(ys)


class _Characters:
    """A page's characters, each with its middle."""

    def __init__(self, text_page: Any) -> None:
        count = text_page.count_chars()
        self._signs = [chr(min(pdfium.FPDFText_GetUnicode(text_page, at), 0x10FFFF)) for at in range(count)]
        boxes = (text_page.get_charbox(at, loose=True) for at in range(count))
        self._middles = [((left + right) / 2, (bottom + top) / 2) for left, bottom, right, top in boxes]

    def under(self, boxes: list[Box], whole: str) -> tuple[int, str]:
        """Where the marked text starts, and the text. Boxes overlap the lines beside them, so middles decide."""
        inside = {
            at
            for left, bottom, right, top in boxes
            for at, (x, y) in enumerate(self._middles)
            if left <= x <= right and bottom <= y <= top and not self._signs[at].isspace()
        }
        text = "".join(self._signs[at] if at - 1 in inside else f" {self._signs[at]}" for at in sorted(inside))
        return min(inside, default=len(self._signs)), " ".join(
            repaired(re.sub("(?<=[\ufffe\x02]) ", "", text), whole).split()
        )


def highlights_on(page: Any, text_page: Any, number: int, whole: str) -> dict[tuple[int, ...], Highlight]:
    """The marks on one page in reading order, and then the comments that stand alone. `whole` is the text around.

    Each goes by the places on the page of its annotation and of the replies to that.
    """
    found: dict[int, tuple[float, Highlight]] = {}
    replies: dict[int, tuple[int, str]] = {}
    characters = None
    for at in range(pdfium.FPDFPage_GetAnnotCount(page)):
        annotation = pdfium.FPDFPage_GetAnnot(page, at)
        if annotation and (subtype := pdfium.FPDFAnnot_GetSubtype(annotation)) not in _NOT_THE_READERS:
            place, text, comment = float("inf"), "", _comment(annotation)
            if subtype in _MARKS:
                characters = characters or _Characters(text_page)
                place, text = characters.under(list(_boxes(annotation)), whole)
            if text and letters(comment) == letters(text):  # some viewers copy the text into the comment
                comment = ""
            if not text and (answered := _answered(page, annotation)) is not None:
                replies[at] = replies.get(answered, (answered,))[0], comment
            elif text or comment:
                found[at] = place, Highlight(number, text, comment, _colour(annotation), _MARKS.get(subtype, "comment"))
        pdfium.FPDFPage_CloseAnnot(annotation)
    for answered, reply in replies.values():
        if reply:
            place, mark = found.get(answered, (float("inf"), Highlight(number, "", kind="comment")))
            found[answered] = place, replace(mark, comment=f"{mark.comment}\n↳ {reply}".strip())
    return {
        (at, *(reply for reply, (answered, _) in replies.items() if answered == at)): found[at][1]
        for at in sorted(found, key=lambda at: found[at][0])
    }
