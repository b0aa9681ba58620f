"""PDFs as records for an import."""

import re
from collections.abc import Generator, Sequence
from contextlib import closing
from pathlib import Path

from shortlist.db.store import Store
from shortlist.files import stamp_of
from shortlist.importers.record import Record, Skip
from shortlist.log import logged
from shortlist.pdf.contents import Contents
from shortlist.pdf.upkeep import read_and_keep


def is_pdf(path: Path | None) -> bool:
    with logged(OSError):
        if path and stamp_of(str(path)):  # a pipe can be read only once
            with path.open("rb") as file:
                return file.read(5) == b"%PDF-" or path.suffix.lower() == ".pdf"
    return False


def _record(contents: Contents) -> Record:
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
        venue="arXiv" if found.arxiv_id and not found.doi else "",
        files=[contents.path],
        highlights=contents.highlights,
        digest=contents.digest,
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
            yield each.path, Skip("whole file", each.problem) if each.problem else _record(each)


def attach(store: Store, paper_id: int, record: Record) -> bool:
    """Give a paper the record's PDF, unless it has that file under another name. Returns whether it is new to it."""
    attachments, (path,) = store.attachments, record.files
    copies = [other for paper, other in attachments.with_digests([record.digest]) if paper == paper_id]
    if path not in copies and any(map(stamp_of, copies)):
        return False
    is_new = path not in attachments.of(paper_id)
    if copies and is_new:
        attachments.move(paper_id, copies[0], path)
    attachments.add(paper_id, [path])
    attachments.record_reading(paper_id, path, record.digest, record.highlights)
    return is_new
