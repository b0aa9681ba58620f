"""Atom and RSS: a journal's feed, and arXiv's own feeds and API."""

import re
from collections import defaultdict
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from shortlist.importers.readers import arxiv
from shortlist.importers.readers.xml_elements import elements, local_name
from shortlist.importers.record import Record, Refused, Skip
from shortlist.importers.source import Source
from shortlist.text.display import one_line

_ANNOUNCEMENT = re.compile(r"\AarXiv:\S+\s+Announce Type: \S+\s+(?:Abstract:)?")


def recognises(source: Source) -> bool:
    return source.head.lstrip().startswith("<") and bool(re.search(r"<(?:\w+:)?(?:feed|rss|RDF)\b", source.head))


def _record(entry: Element, where: str) -> Record:
    fields: defaultdict[str, list[str]] = defaultdict(list)
    for child in entry:
        if local_name(child) == "link" and child.get("rel", "alternate") != "alternate":
            continue
        shown = child.find("{*}name") if local_name(child) == "author" else None
        content = "".join((child if shown is None else shown).itertext()).strip()
        fields[local_name(child)].append(content or child.get("term") or child.get("href") or "")

    def field(*names: str) -> str:
        return next((value for name in names for value in fields.get(name, ()) if value), "")

    abstract = field("summary", "description", "content", "encoded")
    creators, identifier = fields.get("creator", []), field("identifier")
    if "/api/errors" in field("id"):
        raise Refused(f"it is an error reply from arXiv ({one_line(abstract)[:200]}). Check the id or query.")
    record = Record(
        where,
        title=field("title"),
        abstract=_ANNOUNCEMENT.sub("", abstract),
        authors=fields.get("author") or (creators if creators[1:] else arxiv.authors("".join(creators))),
        venue=field("publicationName"),
        year=field("published", "pubDate", "date", "updated"),
        url=field("link"),
        doi=field("doi", "DOI") or (identifier if identifier.lower().startswith(("doi:", "10.")) else ""),
        details={"comment": field("comment")} if field("comment") else {},
        keywords=fields.get("category", []),
        original={name: values[0] if len(values) == 1 else values for name, values in fields.items()},
    )
    named = f"{field('id', 'guid')} {record.url}"
    return arxiv.preprint(record, named) if "arxiv" in named.lower() else record


def title_of(source: Source) -> str:
    """The journal's name, as far as the feed's own title tells it."""
    title = next((each.text or "" for each in elements(source.text, ("title",))), "")
    return re.split(r"(?i):? table of contents| - (?:current|latest|recent)| \||: latest", one_line(title))[0][:200]


def read(source: Source) -> Iterator[Record | Skip]:
    for number, entry in enumerate(elements(source.text, ("entry", "item")), 1):
        yield _record(entry, f"entry {number}")
