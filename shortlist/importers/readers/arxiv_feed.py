"""arXiv's Atom and RSS: the replies of its API, and its daily feeds."""

import re
from collections import defaultdict
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from shortlist.importers.readers import arxiv
from shortlist.importers.readers.xml_elements import elements, local_name
from shortlist.importers.record import Record, Refused, Skip
from shortlist.importers.source import Source
from shortlist.text.control_characters import one_line

_ANNOUNCEMENT = re.compile(r"\AarXiv:\S+\s+Announce Type: \S+\s+(?:Abstract:)?")


def recognises(source: Source) -> bool:
    return source.head.lstrip().startswith("<") and bool(re.search(r"<(?:\w+:)?(?:feed|rss|RDF)\b", source.head))


def _record(entry: Element, where: str) -> Record:
    fields: defaultdict[str, list[str]] = defaultdict(list)
    for child in entry:
        shown = child.find("{*}name") if local_name(child) == "author" else None
        content = "".join((child if shown is None else shown).itertext()).strip()
        fields[local_name(child)].append(content or child.get("term") or child.get("href") or "")

    def field(*names: str) -> str:
        return next((value for name in names for value in fields.get(name, ()) if value), "")

    abstract = field("summary", "description", "content")
    if "/api/errors" in field("id"):
        raise Refused(f"it is an error reply from arXiv ({one_line(abstract)[:200]}). Check the id or query.")
    record = Record(
        where,
        title=field("title"),
        abstract=_ANNOUNCEMENT.sub("", abstract),
        authors=fields.get("author") or arxiv.authors(", ".join(fields.get("creator", ()))),
        year=field("published", "pubDate", "date", "updated"),
        url=field("link"),
        doi=field("doi", "DOI"),
        keywords=fields.get("category", []),
        original={name: values[0] if len(values) == 1 else values for name, values in fields.items()},
    )
    return arxiv.preprint(record, f"{field('id', 'guid')} {record.url}")


def read(source: Source) -> Iterator[Record | Skip]:
    for number, entry in enumerate(elements(source.text, ("entry", "item")), 1):
        yield _record(entry, f"entry {number}")
