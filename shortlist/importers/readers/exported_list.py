"""A reading list that shortlist exported as Markdown, in any built-in style.

The link definitions at its end hold each paper's citation (see exporters/markdown.py), and the abstracts
are read from the text. The sender's notes, tags, ratings and statuses stay the sender's.
"""

import json
import re
from collections.abc import Iterator
from typing import Any

from shortlist import limits
from shortlist.importers.readers import plain_json
from shortlist.importers.record import Record, Skip
from shortlist.importers.source import Source
from shortlist.text.display import one_line, printable
from shortlist.text.language.folding import label

_HEADER = re.compile(r"^\[shortlist list\]: # '(.*)' *$", re.MULTILINE)
_PAPER = re.compile(r"\[shortlist \d+\]: # '(.*?)'? *")
_KEY_ENDS_LINE = re.compile(r"(?:^| )`([^`\s]+)`(?: \|)? *$")
_NOT_ABSTRACT = re.compile(r"#+ |>|\||- |\[shortlist ")
_WRITTEN = re.compile(r"\\(?P<escaped>[^\w\s]|_)|<(?P<url>https?://[^\s<>]+)>|\$\$?(?:[^$\\]|\\.)+\$\$?")
_SENDERS_OWN = ("note", "tags", "status", "status_at", "rating", "pdf", "own")


def recognises(source: Source) -> bool:
    return source.head.lstrip().startswith("# ") and bool(_HEADER.search(source.text))


def _object(text: str) -> dict[str, Any] | None:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def _shown(lines: list[str]) -> dict[str, list[str]]:
    """Each key that the text shows, with the paragraphs of its abstract."""
    shown: dict[str, list[str]] = {}
    paragraphs: list[str] = []
    for line in lines:
        if not line.startswith(">") and (key := _KEY_ENDS_LINE.search(line[-limits.NAME_CHARS - 8 :])):
            paragraphs = shown[key[1].replace("\\|", "|")] = []
        elif _NOT_ABSTRACT.match(line):
            paragraphs = []
        else:
            paragraphs.append(line)
    return shown


def _abstract(lines: list[str]) -> str:
    paragraphs = (" ".join(part.split()) for part in "\n".join(lines).split("\n\n"))
    return "\n\n".join(
        _WRITTEN.sub(lambda found: found["escaped"] or found["url"] or found[0], part) for part in paragraphs if part
    )


def read(source: Source) -> Iterator[Record | Skip]:
    header = _HEADER.search(source.text)
    about = (_object(header[1]) if header else None) or {}
    name = one_line(str(about.get("name", "")))[: limits.NAME_CHARS]
    name, description = name if label(name) else "Reading list", str(about.get("description", ""))
    lines = source.text.split("\n")
    shown = _shown(lines)
    for number, line in enumerate(lines, 1):
        if not (found := _PAPER.fullmatch(line)):
            continue
        where, item = f"line {number}", _object(found[1])
        if item is None:
            yield Skip(where, "its citation is damaged")
        elif (key := str(item.get("key"))) not in shown:
            yield Skip(where, f"{one_line(key)} was taken out of the list", unreadable=False)
        else:
            cited = {field: value for field, value in item.items() if field not in _SENDERS_OWN}
            own = {"fingerprints": item.get("fingerprints")}
            record = plain_json.read(cited | {"abstract": _abstract(shown[key]), "shortlist": own}, where, source)
            if isinstance(record, Record):
                remark = one_line(str(item.get("remark", "")))
                record.facts = {f"entry/{name}": True} | ({f"remark/{name}": remark} if remark else {})
                record.lists, record.places = {name: printable(description).strip()}, {name: number}
            yield record
