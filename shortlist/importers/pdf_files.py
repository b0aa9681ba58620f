"""PDFs as records for an import."""

import re
from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from shortlist.db.store import Store
from shortlist.importers.record import Record, Skip
from shortlist.model import GUESSED_VENUE
from shortlist.pdf.contents import Contents
from shortlist.pdf.upkeep import note_reading, read_and_keep
from shortlist.system.files import stamp_of
from shortlist.system.log import logged


def is_pdf(path: Path | None) -> bool:
    with logged(OSError):
        if path and stamp_of(str(path)):  # a pipe can be read only once
            with path.open("rb") as file:
                return file.read(5) == b"%PDF-" or path.suffix.lower() == ".pdf"
    return False


def record_of(contents: Contents) -> Record:
    found = contents.recognised
    return Record(
        "whole file",
        title=found.title or re.sub(r"[_\s]+", " ", Path(contents.path).stem),
        title_derived=not found.title,
        authors=list(found.authors),
        year=str(found.year or ""),
        abstract=found.abstract,
        doi=found.doi,
        arxiv_id=found.arxiv_id,
        venue=found.venue or ("arXiv" if found.arxiv_id and not found.doi else ""),
        details={GUESSED_VENUE: "yes"} if found.venue else {},
        files=[contents.path],
        contents=replace(contents, text=None),
        doubt=found.doubt,
        own=True,
        warnings=[] if found.title else [found.doubt],
    )


def read(store: Store, paths: Sequence[Path]) -> Generator[tuple[str, Record | Skip]]:
    """Each file's path with its record, or with the reason that there is none."""
    named = [str(path.absolute()) for path in paths]
    storable = [path for path in named if path.isprintable()]
    for path in sorted(set(named) - set(storable)):
        yield ascii(path), Skip("whole file", "its name has a character that cannot be stored. Rename it")
    with closing(read_and_keep(store, storable)) as reading:
        for each in reading:
            yield each.path, Skip("whole file", each.problem) if each.problem else record_of(each)


def owner(store: Store, contents: Contents) -> int | None:
    """The paper that has this document, under this name or another."""
    for file in store.attachments.alike(contents.path, contents.digest):
        if file.path != contents.path or note_reading(store, file, contents):
            return file.paper_id
    return None


def attach(store: Store, paper_id: int, contents: Contents) -> bool:
    """Give a paper a PDF, unless it has that file here already. Returns whether it is new to it."""
    copies = [f for f in store.attachments.all([paper_id]) if contents.digest in (f.digest, f.content)]
    if any(file.is_here for file in copies):
        return False
    uid = copies[0].uid if copies else contents.digest[:16]
    store.attachments.add(paper_id, uid, contents.path, is_supplement=contents.recognised.is_supplement)
    note_reading(store, next(file for file in store.attachments.all([paper_id]) if file.uid == uid), contents)
    return True
