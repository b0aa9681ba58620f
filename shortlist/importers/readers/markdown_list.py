"""Papers listed in Markdown, in items and in tables, as in an "awesome list"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from shortlist.importers.readers import columns, table
from shortlist.importers.record import Record, Skip
from shortlist.importers.source import Source
from shortlist.text.metadata.links import arxiv_id_in, doi_in, is_web_link
from shortlist.text.metadata.names import people
from shortlist.text.metadata.venues import KNOWN, short_venue

_PARSER = MarkdownIt("commonmark").enable("table")
_LISTED_LINK = re.compile(r"^ {0,12}(?:[-*+]|\d+[.)]) .{0,300}\]\(https?://.{0,400}$", re.MULTILINE)
_TABLE_RULE = re.compile(r"^ {0,3}\|? ?:?-+:? ?\|[-:| ]*$", re.MULTILINE)
_PAPER_LABEL = re.compile(r"(?i)\W*(?:paper|pdf|arxiv|link|url|doi|abs|preprint|openreview)\b")
_NO_PAPER = re.compile(r"(?i)github\.com/[^/]+/[^/]+/?$|youtube\.com|youtu\.be|shields\.io|twitter\.com")
_VENUE = re.compile(r"\b([A-Za-z]{2,12})[ ,'’-]{0,2}((?:19|20)\d\d|(?<=['’])\d\d)\b")
_YEAR = re.compile(r"(?<![\d.])(?:19|20)\d\d(?![\d.]\d)")
_NAME = re.compile(r"(?:[A-ZÀ-Þ][\w.'’-]* ){1,3}(?:[a-z]{2,3} ){0,2}[A-ZÀ-Þ][\w'’-]+")
_QUOTED = re.compile(r'["“]([^"“”]{15,})["”]')
_FEWEST_WORDS = 3  # in a title that nothing else shows to be a paper's


@dataclass(slots=True)
class _Line:
    text: str = ""
    bold: list[str] = field(default_factory=list)
    links: list[tuple[str, str]] = field(default_factory=list)  # each label with its address


def recognises(source: Source) -> bool:
    is_markdown = source.suffix in (".md", ".markdown") or (
        source.is_named_as_prose and source.head.startswith(("#", "|"))
    )
    return is_markdown and bool(_LISTED_LINK.search(source.head) or _TABLE_RULE.search(source.head))


def _plain(node: SyntaxTreeNode) -> str:
    if node.type in ("image", "html_inline"):
        return ""
    return "".join(map(_plain, node.children)) or node.content or (" " if node.type.endswith("break") else "")


def _line(node: SyntaxTreeNode) -> _Line:
    line = _Line(_plain(node).strip())
    for each in node.walk():
        if each.type == "strong":
            line.bold.append(_plain(each).strip())
        elif each.type == "link" and is_web_link(address := str(each.attrs["href"])):
            line.links.append((_plain(each).strip(), address))
    return line


def _paper_link(line: _Line, title: str) -> str:
    ranked = sorted(line.links, key=lambda link: (title not in link[0], not _PAPER_LABEL.match(link[0])))
    return next((address for _, address in ranked if not _NO_PAPER.search(address)), "")


def _where_published(text: str) -> tuple[str, str]:
    for found in _VENUE.finditer(text):
        if (venue := short_venue(found[1])[0]) in (*KNOWN, "arXiv") or found[1].isupper():
            return venue, found[2] if len(found[2]) == 4 else f"20{found[2]}"
    year = _YEAR.search(text)
    return "", year[0] if year else ""


def _authors(text: str) -> list[str]:
    """The first run of names in the words round a title."""
    for part in re.split(r"(?<=[a-z]{2})\.(?: |$)|[\[\]()|]| [-–—] |^[-–—] |\bby ", text):
        names = people(part.strip(" ,.:-–—"), given_first=True)
        if (
            names
            and all(name == "others" or _NAME.fullmatch(name) for name in names)
            and (names[1:] or len(names[0]) < 25)
        ):
            return names
    return []


def _item(line: _Line, where: str) -> Record | None:
    """The paper in a list's item, if it names one."""
    marked = [*line.bold, *(label for label, _ in line.links), *_QUOTED.findall(line.text)]
    before_links = re.split(r"\. |[\[(]| [-–—] ", re.sub(r"^\W*\[[^\]]{0,30}\]", "", line.text))[0]
    title = max((each for each in marked if len(each.split()) >= _FEWEST_WORDS), key=len, default=before_links)
    rest = line.text.replace(title, " - ", 1)
    url, (venue, year) = _paper_link(line, title), _where_published(rest)
    has_id = bool(arxiv_id_in(url) or doi_in(url))
    is_labelled = any(_PAPER_LABEL.match(label) for label, _ in line.links)
    is_paper = has_id or venue or (url and (year or is_labelled or url.endswith(".pdf")))
    if not is_paper or len(title.split()) < (1 if has_id else 2):
        return None
    title = title.strip(" .,:")
    return Record(
        where, title, authors=_authors(rest), venue=venue, year=year, url=url, doi=url, original={"item": line.text}
    )


def _rows(node: SyntaxTreeNode, source: Source) -> Iterator[Record]:
    header, *rows = (row for part in node.children for row in part.children)
    names = [_plain(cell).strip() for cell in header.children]
    for row in rows if table.known_columns(names) else ():
        cells = [_line(cell) for cell in row.children]
        fields = {name: cell.text for name, cell in zip(names, cells, strict=False)}
        record = columns.read(fields, _place(row), source.folder)
        linked = _Line(links=[link for cell in cells for link in cell.links])
        record.url = _paper_link(linked, record.title) or record.url
        if record.title or record.abstract:
            yield record


def _place(node: SyntaxTreeNode) -> str:
    return f"line {node.map[0] + 1 if node.map else 1}"


def read(source: Source) -> Iterator[Record | Skip]:
    for node in SyntaxTreeNode(_PARSER.parse(source.text)).walk():
        if node.type == "table":
            yield from _rows(node, source)
        elif node.type == "list_item" and node.children and node.children[0].type == "paragraph":
            line = _line(node.children[0])
            if record := _item(line, _place(node)):
                yield record
            elif line.links:
                yield Skip(_place(node), "a link with no sign of a paper, such as a venue or a year", unreadable=False)
