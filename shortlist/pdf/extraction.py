"""All that is wanted from one PDF. pdfium can crash or hang, so this runs only in a worker process."""

import sys
from contextlib import closing
from dataclasses import replace
from itertools import islice

import pypdfium2

from shortlist import limits
from shortlist.errors import reason
from shortlist.pdf import references
from shortlist.pdf.annotations import highlights_on
from shortlist.pdf.contents import Contents, signature
from shortlist.pdf.layout import FrontPage
from shortlist.pdf.recognition import recognise
from shortlist.pdf.text import repaired
from shortlist.system.files import digest_of, stamp_of
from shortlist.text.display import one_line
from shortlist.text.language.folding import stem, words

if sys.platform == "linux":
    import resource

_FRONT_PAGE_CHARS = 80  # a first page with fewer is a blank or a picture


def _read(file: Contents) -> Contents:
    with closing(pypdfium2.PdfDocument(file.path)) as document:
        if len(document) > limits.PDF_PAGES:
            return replace(file, problem=f"it has more than {limits.PDF_PAGES:,} pages. Split it")
        raw, marks = [], []
        for number, page in enumerate(document, 1):
            with closing(page):
                raw.append((text_page := page.get_textpage()).get_text_range()[: limits.ABSTRACT_CHARS])
                on_page = highlights_on(page, text_page, number, "".join(raw[-6:]))
                label = one_line(document.get_page_label(number - 1))[:40] if on_page else ""
                marks += [replace(each, label="" if label == str(number) else label) for each in on_page]
        pages = [repaired(text, "".join(raw[max(0, at - 5) : at + 5])) for at, text in enumerate(raw)]
        front = next((at for at, text in enumerate(pages[:3]) if len(text) > _FRONT_PAGE_CHARS), 0)
        stems = [" ".join(map(stem, words(text))) for text in pages]
        shown = () if any(stems) else islice(document, 3)  # the first may be a blank cover sheet
        picture = b"".join(bytes(page.render(0.1, draw_annots=False, grayscale=True).buffer) for page in shown)
        return replace(
            file,
            pages=pages,
            stems=stems,
            signature=signature(stems, document.get_identifier(), picture),
            references=references.prepared(pages),
            highlights=[replace(mark, file=file.path) for mark in marks],
            recognised=recognise(FrontPage(document[front]), pages[front:], document.get_metadata_dict()),
        )


def read(path: str) -> Contents:
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_DATA, (limits.PDF_MEMORY, limits.PDF_MEMORY))
    file = Contents(path, stamp_of(path))
    try:
        return _read(file := replace(file, digest=digest_of(path)))
    except OSError as error:
        return replace(file, problem=f"it cannot be read ({reason(error)}). Check its permissions")
    except pypdfium2.PdfiumError as error:
        if "password" in str(error).lower():
            return replace(file, problem="it is encrypted. Save a copy without the password")
        return replace(file, problem="it is damaged or cut off. Download it again")
