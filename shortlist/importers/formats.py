"""Which reader a file goes to. A format is known by its content, whatever the file is called."""

import re
from collections.abc import Iterator

from shortlist.importers.readers import (
    abstract_list,
    arxiv_mail,
    bibtex,
    delimited,
    endnote_xml,
    exported_list,
    feed,
    json_records,
    markdown_list,
    medline,
    ovid,
    papis,
    ris,
    web_of_science,
    workbook,
    zotero,
)
from shortlist.importers.record import Item, Refused
from shortlist.importers.source import Source

# Each has `recognises(source)` and `read(source)`. The first that recognises a file reads it.
READERS = (
    exported_list,
    json_records,
    endnote_xml,
    feed,
    arxiv_mail,
    medline,
    ovid,
    ris,
    web_of_science,
    markdown_list,
    delimited,
    bibtex,
    papis,
    abstract_list,
)
# What people often try, by its first bytes.
_NOT_READ = {
    rb"%PDF": "it is a PDF, which can be attached only as a file of its own. Save it, and name that file.",
    rb"\xd0\xcf\x11\xe0": "it is an old Excel or Word file. Save it as xlsx or CSV.",
    rb"\xfd7zXZ|7z\xbc\xaf|BZh[1-9]|Rar!": "it is compressed. Unpack it, and import what is inside.",
    rb"\x89PNG|\xff\xd8\xff|GIF8": "it is an image. Name a file of references.",
    rb"(?i)(?:\xef\xbb\xbf)?\s*<(?:!doctype html|html)": "it is a web page. Use the site's export to BibTeX or RIS.",
}


def _unknown(source: Source) -> Refused:
    if source.suffix in (".csv", ".tsv"):
        return Refused("it has no column named Title or Abstract. Add a header row.")
    return Refused("its format is unknown. `shortlist import --help` lists the formats.")


def read(source: Source) -> Iterator[Item]:
    for start, refusal in _NOT_READ.items():
        if re.match(start, source.start):
            raise Refused(refusal)
    for binary in (workbook, zotero):
        if binary.recognises(source):
            yield from binary.read(source)
            return
    if not source.head.strip() and not source.text.strip():
        raise Refused("it is empty. Export it again.")
    for reader in READERS:
        if reader.recognises(source):
            yield from reader.read(source)
            return
    raise _unknown(source)
