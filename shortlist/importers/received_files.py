"""Files that come over the network, and have no place on this machine yet. They go into the library's own folder."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import unquote, urlsplit

from shortlist.db.store import Store
from shortlist.importers.pdf_files import record_of
from shortlist.importers.record import Record
from shortlist.model import Paper
from shortlist.pdf.own_folder import copy_in
from shortlist.pdf.workers import read_all
from shortlist.system.files import stamp_of


def is_pdf(content: bytes) -> bool:
    return b"%PDF-" in content[:1024]


@contextmanager
def _as_file(content: bytes) -> Iterator[Path]:
    with TemporaryDirectory() as folder:
        (file := Path(folder, "received.pdf")).write_bytes(content)
        yield file


def keep(store: Store, paper: Paper, content: bytes, suffix: str) -> str:
    """The path of a file with this content: one that the library has already, or else a new one named after `paper`."""
    digest = sha256(content).hexdigest()
    for known in store.attachments.alike("", digest):
        if known.digest == digest and known.is_here:
            return known.path
    with _as_file(content) as file:
        return str(copy_in(store, paper, file, suffix))


def as_record(store: Store, content: bytes, suffix: str, title: str, url: str) -> Record:
    """The paper that a file is. `title` stands in where none can be read from it."""
    name = unquote(urlsplit(url).path.rpartition("/")[2]).removesuffix(".pdf")
    record = Record("file", title=title or name or "Untitled", title_derived=not title, own=True)
    if is_pdf(content):
        with _as_file(content) as file, closing(read_all([str(file)])) as reading:
            contents = next(reading)
        if contents.problem:
            record.doubt, record.warnings = contents.problem, [contents.problem]
        elif contents.recognised.title:
            record = record_of(contents)
        else:
            record = replace(record_of(contents), title=record.title, title_derived=not title, warnings=[])
    named = Paper(0, "", record.title, authors=tuple(record.authors), year=int(record.year) if record.year else None)
    path = keep(store, named, content, suffix)
    contents_there = record.contents and replace(record.contents, path=path, stamp=stamp_of(path))
    record.url = record.url or ("" if record.doi or record.arxiv_id else url)
    return replace(record, files=[path], contents=contents_there, pdf_url=url if is_pdf(content) else "")
