"""Having tesseract read the PDFs that are only pictures."""

import shutil
from collections.abc import Callable, Sequence
from contextlib import closing

from shortlist import limits
from shortlist.db.store import Store
from shortlist.db.tables.attachments import Attachment
from shortlist.model import Progress
from shortlist.pdf.marking import move_to_their_pages
from shortlist.system.files import is_online_only
from shortlist.system.programs import TESSERACT
from shortlist.system.worker import Worker, WorkerFailed


def can_read() -> bool:
    return bool(shutil.which(TESSERACT.name))


def waiting(store: Store, files: Sequence[Attachment]) -> list[Attachment]:
    """Those of `files` that are scans which have not been read."""
    digests = store.pdf_cache.awaiting("tesseract") if store.pdf_cache.is_writable else set()
    return [file for file in files if file.digest in digests and file.is_here and not is_online_only(file.path)]


def read(store: Store, file: Attachment, progress: Progress | None, cancelled: Callable[[], bool] | None) -> bool:
    """Give a scan its text. Returns False if that was cancelled.

    A file that crashes or hangs the worker is not tried again. One that met a faulty tesseract goes on waiting.
    """
    cache, digest, pages = store.pdf_cache, file.digest or "", list[bytes]()
    count = len(text[1]) if (text := cache.text(digest)) else 0
    try:
        with closing(Worker()) as worker:
            for number in range(1, count + 1):
                if cancelled and cancelled():
                    return False
                if progress:
                    progress(f"Reading a scan: page {number:,} of {count:,}", (number - 1) / count)
                arguments = shutil.which(TESSERACT.name), file.path, number
                pages.append(
                    worker.call("shortlist.pdf.pictures:read_page", *arguments, seconds=5 * limits.PDF_SECONDS)
                )
            cache.improve(
                digest, *worker.call("shortlist.pdf.pictures:gathered", file.path, pages, seconds=limits.PDF_SECONDS)
            )
    except WorkerFailed:
        cache.improve(digest, None)
        raise
    with store.transaction():
        move_to_their_pages(store, file.paper_id)
    return True
