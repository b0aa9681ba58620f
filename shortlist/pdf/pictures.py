"""Pages as pictures: for the screen, and for tesseract to read. It runs only in a worker process."""

import io
import os
import subprocess
from collections.abc import Sequence
from contextlib import closing
from statistics import median

import pypdfium2

from shortlist import limits
from shortlist.db.caches.pdf_text import PdfText
from shortlist.errors import ShortlistError, reason
from shortlist.model import Picture
from shortlist.pdf.extraction import FEW_CHARS, limit_memory, stated_labels, text_of
from shortlist.pdf.page import Page
from shortlist.pdf.text import repaired
from shortlist.text.display import one_line, shortened

_DOTS_PER_INCH = 300
_LONGEST_SIDE = 5_000  # pixels, for tesseract
_ONE_SIZE = 0.25  # tesseract guesses each line's size of type, and is out by up to this share


def view(path: str, number: int, width: int, height: int, zoom: float, x: float, y: float) -> Picture:
    """At zoom 1 the whole page fits. `x` and `y`, from 0 to 1, say which part of a larger one is shown."""
    limit_memory()
    try:
        with closing(pypdfium2.PdfDocument(path)) as document:
            page = document[max(1, min(number, len(document))) - 1]
            wide, high = page.get_size()
            scale = zoom * min(width / wide, height / high)
            across, down = max(0, wide - (width - 1) / scale), max(0, high - (height - 1) / scale)
            crop = x * across, (1 - y) * down, (1 - x) * across, y * down
            bitmap = page.render(scale, crop=crop, rev_byteorder=True, prefer_bgrx=True)
            shown = (1 - across / wide, 1 - down / high)
            return Picture(bitmap.width, bitmap.height, bytes(bitmap.buffer), len(document), shown)
    except (pypdfium2.PdfiumError, ValueError, ZeroDivisionError, OSError) as error:
        raise ShortlistError(f"Could not show page {number} of {path}: it is encrypted or damaged.") from error


def read_page(tesseract: str, path: str, number: int) -> bytes:
    """A PDF of one page, with each word where the scan shows it and nothing to see. A page with text gives b""."""
    limit_memory()
    if hasattr(os, "nice"):
        os.nice(19)
    with closing(pypdfium2.PdfDocument(path)) as document:
        page = document[number - 1]
        if len(page.get_textpage().get_text_range()) > FEW_CHARS:
            return b""
        dots = max(1, min(_DOTS_PER_INCH, int(72 * _LONGEST_SIDE / max(page.get_size()))))
        bitmap = page.render(dots / 72, grayscale=True, draw_annots=False)
        picture = b"P5 %d %d 255\n" % (bitmap.stride, bitmap.height) + bytes(bitmap.buffer)
    command = [tesseract, "stdin", "stdout", "--dpi", str(dots), "-c", "textonly_pdf=1", "-c", "tessedit_create_pdf=1"]
    one_core = os.environ | {"OMP_THREAD_LIMIT": "1"}
    try:
        done = subprocess.run(command, input=picture, capture_output=True, env=one_core, timeout=limits.PDF_SECONDS * 4)
    except OSError as error:
        raise ShortlistError(f"Could not run {tesseract}: {reason(error)}. Install it again.") from error
    if done.returncode or not done.stdout.startswith(b"%PDF"):
        said = shortened(one_line(done.stderr.decode(errors="replace")), 120)
        raise ShortlistError(f"tesseract could not read {path} ({said}). Check that its English data is installed.")
    return done.stdout


def gathered(path: str, read: Sequence[bytes]) -> tuple[PdfText, bytes]:
    """The text of a scan, and one PDF of its words, from what `read_page` gave for each page."""
    with closing(pypdfium2.PdfDocument(path)) as scan, closing(pypdfium2.PdfDocument.new()) as layer:
        for at, words in enumerate(read):
            layer.import_pages(pypdfium2.PdfDocument(words) if words else scan, [0 if words else at])
        layer.save(saved := io.BytesIO())
        pages = [Page(page, page.get_textpage(), number) for number, page in enumerate(layer, 1)]
        guessed = [line for page, words in zip(pages, read, strict=True) if words for line in page.lines]
        usual = median([line.size for line in guessed] or [0])
        for line in guessed:
            line.size = usual if abs(line.size - usual) < _ONE_SIZE * usual else line.size
        texts = [repaired(page.text) for page in pages]
        return text_of([page.lines for page in pages], texts, stated_labels(scan)), saved.getvalue()
