"""Atom and RSS: a journal's feed, and arXiv's own feeds and API."""

import re
from collections import defaultdict
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from shortlist.importers.readers import arxiv
from shortlist.importers.readers.feed_wrapping import Unwrapped, unwrapped
from shortlist.importers.readers.values import pages
from shortlist.importers.readers.xml_elements import elements, local_name
from shortlist.importers.record import Record, Refused, Skip
from shortlist.importers.source import Source
from shortlist.text.display import one_line
from shortlist.text.metadata.links import doi_in
from shortlist.text.metadata.names import people

_ANNOUNCEMENT = re.compile(r"\AarXiv:\S+\s+Announce Type: \S+\s+(?:Abstract:)?")
_DESCRIPTIONS = ("summary", "description", "content", "encoded")
_DATES = ("coverDate", "published", "pubDate", "date", "updated")
_BEFORE_A_TITLE = re.compile(
    r"^(?:\[(?:ASAP|(?!Retract)[A-Z][a-z]+(?: [A-Za-z]+){0,2})\] (?=[A-Z])|[^,:]{1,80}, Vol\. \d+, Pages \d+: )"
)
_DEGREES = re.compile(
    r", (?:M\.D|Ph\.D|D\.Phil|Sc\.D|Pharm\.D|M\.P\.H|M\.Sc|B\.Sc|M\.B\., (?:B\.S|Ch\.B)|R\.N)\.(?=,| and |$)"
)
_TRACKING = re.compile(r"(?<=[?&])(?:utm_\w+|af|ai|mi|dgcid|rss|ff|fc)=[^&#]*&?")
_ROUND_A_JOURNAL = re.compile(
    r"(?i)^(?:(?:ScienceDirect Publication|Wiley|tandf|AAAS|SAGE Publications[\w ]*|ACM|Massachusetts Medical Society):"
    r"|Recent Articles in|RSC -) |^latest results(?: for |$)"
    r"|(?::? table of contents| - (?:current|latest|recent|new TOC)| \||:? (?:latest|new articles)\b"
    r"| current issue| advance access).*"
)


def recognises(source: Source) -> bool:
    return source.head.lstrip().startswith("<") and bool(re.search(r"<(?:\w+:)?(?:feed|rss|RDF)\b", source.head))


def _fields(entry: Element) -> dict[str, list[str]]:
    fields: defaultdict[str, list[str]] = defaultdict(list)
    for child in entry:
        if local_name(child) == "link" and child.get("rel", "alternate") != "alternate":
            continue
        shown = child.find("{*}name") if local_name(child) == "author" else None
        content = "".join((child if shown is None else shown).itertext()).strip()
        if value := content or child.get("term") or child.get("href"):
            fields[local_name(child)].append(value)
    return dict(fields)


def _authors(given: list[str]) -> list[str]:
    """Each may be one name, RSS's "address (name)", or a list of names."""
    lines = [line for each in given if (line := re.sub(r"^\S+@\S+(?: \((.*)\))?$", r"\1", each))]
    lines = [_DEGREES.sub("", line) for line in lines]
    if len(lines) != 1:
        return lines
    return people(lines[0]) if lines[0].count(",") == 1 and "(" not in lines[0] else arxiv.authors(lines[0])


def _record(entry: Element, where: str, journal: str) -> Record:
    fields = _fields(entry)

    def field(*names: str) -> str:
        return next((fields[name][0] for name in names if name in fields), "")

    if "/api/errors" in field("id"):
        raise Refused(f"it is an error reply from arXiv ({one_line(field('summary'))[:200]}). Check the id or query.")
    named = f"{field('id', 'guid')} {field('link')}"
    if is_on_arxiv := "arxiv" in named.lower():
        said = Unwrapped(_ANNOUNCEMENT.sub("", field(*_DESCRIPTIONS)))
    else:
        descriptions = [each for name in _DESCRIPTIONS for each in fields.get(name, ())]
        said = unwrapped(descriptions, field("title"), field("publicationName") or journal)
    ids = [*fields.get("identifier", ()), field("guid", "id")]
    pmid = re.search(r"(?:pmid:|pubmed:|pubmed\.ncbi\.nlm\.nih\.gov/)(\d+)", " ".join([*ids, field("link")]))
    stated = [field("doi", "DOI"), *ids, said.facts.get("doi", ""), said.facts.get("citation", "")]
    linked = re.search(r"doi(?:\.org|/\w+|)/(10\.[^?#]+)", field("link"))
    source = field("source") if pmid else re.sub(r",? Volumes? \d.*", "", said.facts.get("source", ""))
    in_anthology = re.search(r"aclanthology\.org/(\d{4})\.", field("link"))
    year_in_citation = "".join(
        re.findall(r"[A-Za-z]{3,} ((?:19|20)\d\d)(?![\d,–-])", said.facts.get("citation", ""))[-1:]
    )
    record = Record(
        where,
        title=_BEFORE_A_TITLE.sub("", field("title")),
        abstract=said.abstract,
        authors=_authors(fields.get("creator") or fields.get("authors") or fields.get("author") or [])
        or _authors([said.facts.get("author", "")]),
        venue=field("publicationName") or source,
        year=in_anthology[1]
        if in_anthology
        else said.facts.get("publication date") or field(*_DATES) or year_in_citation,
        url=f"https://pubmed.ncbi.nlm.nih.gov/{pmid[1]}/" if pmid else _TRACKING.sub("", field("link")).rstrip("?&"),
        doi=next(filter(None, (doi_in(each.partition("?")[0]) for each in stated)), linked[1] if linked else ""),
        details={
            "comment": field("comment"),
            "volume": field("volume"),
            "number": field("number", "issue"),
            "pages": pages(field("startingPage", "startPage"), field("endingPage", "endPage")),
            "pmid": pmid[1] if pmid else "",
        },
        keywords=fields.get("category", []),
        original={name: values[0] if len(values) == 1 else values for name, values in fields.items()},
    )
    return arxiv.preprint(record, named) if is_on_arxiv else record


def title_of(source: Source) -> str:
    """The journal's name, as far as the feed's own title tells it."""
    title = next((each.text or "" for each in elements(source.text, ("title",))), "")
    return _ROUND_A_JOURNAL.sub("", one_line(title))[:200]


def read(source: Source) -> Iterator[Record | Skip]:
    journal = title_of(source)
    for number, entry in enumerate(elements(source.text, ("entry", "item")), 1):
        yield _record(entry, f"entry {number}", journal)
