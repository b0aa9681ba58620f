"""Which reader a file goes to. A format is known by its content, whatever the file is called."""

from __future__ import annotations

from collections.abc import Iterator

from shortlist.importers.readers import abstract_list, arxiv_feed, arxiv_mail, json_records
from shortlist.importers.record import Record, Refused, Skip
from shortlist.importers.source import Source

# Each has `recognises(source)` and `read(source)`. The first that recognises a file reads it.
READERS = (json_records, arxiv_feed, arxiv_mail, abstract_list)


def read(source: Source) -> Iterator[Record | Skip]:
    if source.start.startswith(b"%PDF"):
        raise Refused("it is a PDF. Add the paper by its DOI or arXiv id with `shortlist add`.")
    if not source.head.strip():
        raise Refused("it is empty. Export it again.")
    for reader in READERS:
        if reader.recognises(source):
            yield from reader.read(source)
            return
    raise Refused("its format is unknown. `shortlist import --help` lists the formats.")
