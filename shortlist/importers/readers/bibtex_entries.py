"""The entries of a .bib file with their values worked out: macros, `#` and `crossref`, which bibtexparser leaves."""

import logging
import re
from collections.abc import Iterator
from dataclasses import dataclass

from bibtexparser import model
from bibtexparser.entrypoint import parse_string

from shortlist import limits
from shortlist.importers.record import Skip
from shortlist.text.metadata.dates import MONTHS

# A line that starts with % is a comment between fields and entries, but may be prose in the middle of a value.
_COMMENT_LINES = re.compile(r"""(\A\n?|[,}")\n][ \t]{0,80}\n)((?:[ \t]{0,80}%.*\n)++)""")
_COMMENT_AFTER_FIELD = re.compile(r'(?<=[}"\d],)[ \t]{0,80}%[^{}\n]{0,400}$', re.MULTILINE)
_PROSE_FIELD = re.compile(r"\n[ \t]{0,80}(?i:abstract|comment|annote|annotation|review|note)[ \t]{0,80}=\s{0,80}\{")
_MARK = re.compile(r"\x00(\d+)\n*\x00")
_BRACE = re.compile(r"\{(?:[^{}]*+(\}))?|\}")
_NO_KEY = re.compile(r"(@(?!string|comment|preamble)\w{1,30} ?[{(])(?=\s{0,80}[\w-]{1,40} {0,40}=)", re.IGNORECASE)
_PIECE = re.compile(r'[\s#]*(?:(?P<field>[\w-]{1,40})\s{0,80}=|(?P<open>[{"])|(?P<word>[^\s#{"]+))')
_DELIMITER = re.compile(r'\\.|[{}"]')
NOTES = ("comment", "annote", "annotation", "review")
# What a part takes from the book or volume that its `crossref` names.
_INHERITED = frozenset(
    """booktitle booksubtitle journal journaltitle year date month editor translator publisher address location series
    volume volumes edition isbn issn organization langid language origdate eventtitle eventdate venue""".split()
)
_BY_THE_BOOKS_AUTHOR = ("inbook", "bookinbook", "suppbook", "book")


@dataclass(slots=True)
class Entry:
    where: str
    kind: str
    key: str
    fields: dict[str, str]


class _Malformed(Exception):
    pass


def _closing(raw: str, start: int) -> int:
    """Where the braces or quotes that open at `start` end."""
    depth, quoted = 0, raw[start] == '"'
    for mark in _DELIMITER.finditer(raw, start + quoted):
        depth += (mark[0] == "{") - (mark[0] == "}")
        if depth > limits.NESTING:
            raise _Malformed(f"its braces are nested more than {limits.NESTING} deep")
        if depth == 0 and mark[0] == ('"' if quoted else "}"):
            return mark.start()
    return len(raw) - raw.endswith(("}", '"'))


def _values(name: str, raw: str, macros: dict[str, str]) -> Iterator[tuple[str, str]]:
    """The field with its value, and then any field that a forgotten comma joined to it."""
    if raw[:1] == "{" and raw.count("{") == 1 and raw[-1] == "}":  # which may end in a backslash
        yield name, raw[1:-1]
        return
    pieces: list[str] = []
    at = size = 0
    while found := _PIECE.match(raw, at):
        at = found.end()
        if found["field"]:
            yield name, "".join(pieces)
            name, pieces = found["field"].lower(), []
            continue
        if found["open"]:
            end = _closing(raw, at - 1)
            piece, at = raw[at:end], end + 1
        else:
            gap = " " if pieces and "#" not in found[0] else ""
            piece = gap + macros.get(found["word"].lower(), found["word"])
        if (size := size + len(piece)) > len(raw) + limits.FIELD_CHARS:  # macros can double each other
            raise _Malformed(f"its macros expand to more than {limits.FIELD_CHARS:,} characters")
        pieces.append(piece)
    yield name, "".join(pieces)


def _prose_set_aside(text: str) -> tuple[str, list[str]]:
    """The text with a numbered mark for each abstract and note, and what the marks stand for.

    In prose, % starts no comment and @ no entry. It is also most of a file, which the parser is spared.
    """
    starts = {found.end() - 1 for found in _PROSE_FIELD.finditer(text)}
    opened: list[int] = []
    spans = []
    for brace in _BRACE.finditer(text) if starts else ():
        if brace.lastindex:  # a pair with none inside
            if brace.start() in starts:
                spans.append((brace.start() + 1, brace.end() - 1))
        elif brace[0] == "{":
            opened.append(brace.start())
        elif opened and (start := opened.pop()) in starts:
            spans.append((start + 1, brace.start()))
    pieces: list[str] = []
    prose: list[str] = []
    at = 0
    for start, end in sorted(spans):
        if start >= at:
            pieces += [text[at:start], f"\0{len(prose)}", "\n" * text.count("\n", start, end), "\0"]
            prose.append(text[start:end])
            at = end
    return "".join(pieces) + text[at:], prose


def _without_comments(text: str) -> str:
    if not re.search(r"%(?<![^\s,]%)", text):
        return text
    text = _COMMENT_AFTER_FIELD.sub("", text)
    return _COMMENT_LINES.sub(lambda found: found[1] + "\n" * found[2].count("\n"), f"{text}\n")


def _inherit(entry: Entry, by_key: dict[str, Entry], depth: int = 0) -> None:
    """Give an entry the fields of each of its `xdata`, and then those of its `crossref`."""
    fields = entry.fields
    for link in ("xdata", "crossref") if depth < limits.NESTING else ():
        for parent in filter(None, (by_key.get(key.strip().lower()) for key in fields.pop(link, "").split(","))):
            _inherit(parent, by_key, depth + 1)
            given = {name: text for name, text in parent.fields.items() if link == "xdata" or name in _INHERITED}
            if link == "crossref":
                if entry.kind != "book":
                    given.setdefault("journal" if parent.kind == "periodical" else "booktitle", _title(parent))
                if entry.kind in _BY_THE_BOOKS_AUTHOR:
                    given["bookauthor" if "author" in fields else "author"] = parent.fields.get("author", "")
            is_dated = "year" in fields or "date" in fields
            for name, text in given.items():
                if text and name != "ids" and not (is_dated and name in ("year", "date")):
                    fields.setdefault(name, text)


def _title(entry: Entry) -> str:
    return ": ".join(entry.fields[name] for name in ("title", "subtitle") if name in entry.fields)


def parse(text: str) -> tuple[list[Entry | Skip], list[str]]:
    """The entries in their order, and the text of each @comment."""
    logging.getLogger("bibtexparser").setLevel(logging.CRITICAL)  # the report names each failure instead
    macros = {month[:3].lower(): month for month in MONTHS}
    entries: list[Entry | Skip] = []
    comments = []
    text, prose = _prose_set_aside(text.replace("\0", ""))

    def restored(raw: str) -> str:
        return _MARK.sub(lambda mark: prose[int(mark[1])], raw) if "\0" in raw else raw

    for parsed in parse_string(_NO_KEY.sub(r"\1,", _without_comments(text)), parse_stack=[]).blocks:
        where, block = f"line {(parsed.start_line or 0) + 1}", parsed
        while isinstance(block, model.ParsingFailedBlock) and block.ignore_error_block:  # a repeated key or field
            block = block.ignore_error_block
        try:
            if isinstance(block, model.Entry):
                fields: dict[str, str] = {}
                for field in block.fields:
                    for name, value in _values(field.key.lower(), restored(field.value), macros):
                        if name in ("keywords", "groups") and fields.get(name):
                            fields[name] += f", {value}"
                        elif name in NOTES and fields.get(name):  # Zotero writes one for each note
                            fields[f"{name}-{len(fields)}"] = value
                        elif value.strip():
                            fields.setdefault(name, value)
                entries.append(Entry(where, block.entry_type.lower(), block.key, fields))
            elif isinstance(block, model.String):
                macros.update(_values(block.key.lower(), block.value, macros))
            elif isinstance(block, model.ExplicitComment):
                comments.append(block.comment)
            elif isinstance(block, model.ParsingFailedBlock):
                raise _Malformed("a brace, quote, comma or equals sign is missing")
        except _Malformed as fault:
            entries.append(Skip(where, str(fault)))
    whole = [entry for entry in entries if isinstance(entry, Entry)]
    by_key = {key.strip().lower(): e for e in whole for key in e.fields.get("ids", "").split(",")}
    by_key |= {entry.key.lower(): entry for entry in whole}
    by_key.pop("", None)
    for entry in whole:
        _inherit(entry, by_key)
    return [entry for entry in entries if isinstance(entry, Skip) or entry.kind != "xdata"], comments
