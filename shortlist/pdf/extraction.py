"""All that is wanted from one PDF. pdfium can crash or hang, so this runs only in a worker process."""

import sys
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from itertools import islice
from typing import Any

import pypdfium2

from shortlist import limits
from shortlist.db.caches.pdf_text import PdfText
from shortlist.errors import reason
from shortlist.model import Block, Highlight
from shortlist.pdf import references
from shortlist.pdf.annotations import highlights_on
from shortlist.pdf.contents import READ_PAGES, Contents, signature
from shortlist.pdf.page import Page, sideways_lines
from shortlist.pdf.passages import passages_of, stems
from shortlist.pdf.recognition import recognise
from shortlist.pdf.structure.blocks import blocks_of
from shortlist.pdf.structure.furniture import page_labels
from shortlist.pdf.structure.line import Line
from shortlist.pdf.text import repaired
from shortlist.system.files import digest_of, stamp_of
from shortlist.text.display import one_line
from shortlist.text.language.folding import letters

if sys.platform == "linux":
    import resource

_LONG = 200  # pages
FEW_CHARS = 80  # a page with fewer is a blank or a picture


def _labels(pages: Sequence[Sequence[Line]], stated: Sequence[str]) -> list[str]:
    """The numbers that the file states for its pages, unless others are printed on them."""
    numbers, printed = [str(number) for number in range(1, len(pages) + 1)], page_labels(pages)
    is_stated = len(set(stated)) == len(pages) and 2 * sum(map(str.__eq__, stated, printed)) >= len(printed)
    return [label or number for label, number in zip(stated if is_stated else printed or numbers, numbers, strict=True)]


def _is_scan(texts: Sequence[str]) -> bool:
    """Its first page may be a library's cover sheet, and each page may have been stamped."""
    return 2 * sum(len(text) > FEW_CHARS for text in texts) < len(texts) and len(set(map(letters, texts[1:4]))) <= 1


def text_of(pages: Sequence[Sequence[Line]], texts: Sequence[str], stated: Sequence[str], title: str = "") -> PdfText:
    """From each page's lines, its plain text, and the number that the file states for it."""
    labels, blocks = _labels(pages, stated), blocks_of([list(lines) for lines in pages], title)
    return PdfText(
        blocks, labels, passages_of(blocks), references.prepared(texts), "tesseract" if _is_scan(texts) else ""
    )


def _rough_text(texts: Sequence[str], stated: Sequence[str]) -> PdfText:
    """Enough to search in. Finding the structure would make an import take three times as long, so that comes later."""
    blocks = [
        Block("paragraph", " ".join(text.split()), number) for number, text in enumerate(texts, 1) if text.strip()
    ]
    ends = ([*lines[:2], *lines[2:][-2:]] for lines in (text.strip().split("\n") for text in texts))
    edges = [[Line(text.strip(), 0, 0, 0, 0, 0, 10 * at, 0, "") for at, text in enumerate(lines)] for lines in ends]
    awaits = "tesseract" if _is_scan(texts) else "structure"
    return PdfText(blocks, _labels(edges, stated), passages_of(blocks), references.prepared(texts), awaits)


def stated_labels(document: Any) -> list[str]:
    return [one_line(document.get_page_label(at))[:40] for at in range(len(document))]


def _lines_of(page: Any, number: int) -> list[Line]:
    with closing(page):
        read = Page(page, page.get_textpage(), number)
        return read.lines + (sideways_lines(page, number) if read.has_sideways_caption else [])


def _read(file: Contents, *, structured: bool) -> Contents:
    with closing(pypdfium2.PdfDocument(file.path)) as document:
        if len(document) > limits.PDF_PAGES:
            return replace(file, problem=f"it has more than {limits.PDF_PAGES:,} pages. Split it")
        raw, marks = [], list[Highlight]()
        for number, page in enumerate(document, 1):
            with closing(page):
                raw.append((text_page := page.get_textpage()).get_text_range()[: limits.ABSTRACT_CHARS])
                marks += highlights_on(page, text_page, number, "".join(raw[-6:])).values()
        pages = [repaired(text, "".join(raw[max(0, at - 5) : at + 5])) for at, text in enumerate(raw)]
        first = next((at for at, text in enumerate(pages[:3]) if len(text) > FEW_CHARS), 0)
        front = Page(page := document[first], page.get_textpage(), first + 1, splits_lead_ins=False)
        recognised = recognise(front, pages[first:], document.get_metadata_dict())
        if structured or (marks and len(pages) < _LONG):  # highlights are stored with their pages' printed numbers
            lines = [_lines_of(page, number) for number, page in enumerate(document, 1)]
            text = text_of(lines, pages, stated_labels(document), recognised.title)
        else:
            text = _rough_text(pages, stated_labels(document))
        opening = list(map(stems, pages[:READ_PAGES]))
        shown = () if any(opening) else islice(document, 3)  # the first may be a blank cover sheet
        picture = b"".join(bytes(page.render(0.1, draw_annots=False, grayscale=True).buffer) for page in shown)
        labels = [printed if printed != str(number) else "" for number, printed in enumerate(text.labels, 1)]
        return replace(
            file,
            text=text,
            signature=signature(opening, document.get_identifier(), picture),
            highlights=[replace(mark, file=file.path, label=labels[mark.page - 1]) for mark in marks],
            recognised=recognised,
        )


def limit_memory() -> None:
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_DATA, (limits.PDF_MEMORY, limits.PDF_MEMORY))


def read(path: str, structured: bool = False) -> Contents:
    limit_memory()
    file = Contents(path, stamp_of(path))
    try:
        return _read(file := replace(file, digest=digest_of(path)), structured=structured)
    except OSError as error:
        return replace(file, problem=f"it cannot be read ({reason(error)}). Check its permissions")
    except pypdfium2.PdfiumError as error:
        if "password" in str(error).lower():
            return replace(file, problem="it is encrypted. Save a copy without the password")
        return replace(file, problem="it is damaged or cut off. Download it again")
