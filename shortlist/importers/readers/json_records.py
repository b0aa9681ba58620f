"""JSON and JSON Lines: finds the records, and hands each to the reader of its dialect."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from shortlist.importers.readers import (
    arxiv,
    columns,
    csl,
    openalex,
    openreview,
    paper_copilot,
    plain_json,
    semantic_scholar,
)
from shortlist.importers.readers.json_values import REMARK, values
from shortlist.importers.readers.values import at, text
from shortlist.importers.record import Record, Refused, Skip
from shortlist.importers.source import Source
from shortlist.text.display import one_line

# Each has `recognises(item)` and `read(item, where, source)`. What none recognises is plain JSON.
DIALECTS = (openreview, openalex, semantic_scholar, arxiv, paper_copilot, csl)
_WRAPPERS = ("message", "items", "results", "data", "notes", "papers", "records", "entries", "references", "works")
_OPENING = re.compile(rf'(?:\s*+{REMARK})*+\s*+(?:\{{\s*["}}]|\[\s*(?:[\[\]{{"]|null|$))')
_PLAIN = frozenset({"title", "abstract", "authors", "venue", "year", "url", "doi", "keywords", "decision"})


def recognises(source: Source) -> bool:
    return bool(_OPENING.match(source.head))


def reader_for(item: dict[str, Any]) -> Callable[[dict[str, Any], str, Source], Record | Skip] | None:
    """The function that reads this object, or None if it is no paper itself."""
    if (item and item.keys() <= _PLAIN) or "shortlist" in item:
        return plain_json.read
    for dialect in DIALECTS:
        if dialect.recognises(item):
            return dialect.read  # type: ignore[no-any-return]
    return (
        plain_json.read
        if any(columns.role(name) in ("title", "abstract") and text(item[name]) for name in item)
        else None
    )


def _contents(wrapper: dict[str, Any]) -> list[Any] | None:
    """The records inside an API's reply, under a name such as "papers", or each under its own id."""
    for name in _WRAPPERS:
        if isinstance(inner := wrapper.get(name), list | dict):
            return inner if isinstance(inner, list) else [inner]
    inside = [each for value in wrapper.values() for each in (value if isinstance(value, list) else [value])]
    objects = [each for each in inside if isinstance(each, dict)]
    return objects if any(map(reader_for, objects)) else None


def _complaint(reply: dict[str, Any]) -> str:
    """What an API's error reply says, or ""."""
    status = text(reply.get("status") or reply.get("code"))
    failed = status in ("failed", "error") or status[:1] in ("4", "5") or reply.get("error") or reply.get("errors")
    if not failed and not isinstance(reply.get("message"), str):
        return ""
    message = reply.get("message") or reply.get("error") or reply.get("errors")
    message = message[0] if isinstance(message, list) and message else message
    return one_line(text(at(message, "message") or message))[:200] or "no reason given"


def _records(value: object, where: str, source: Source) -> Iterator[Record | Skip]:
    if isinstance(value, Skip):
        yield value
    elif not isinstance(value, dict):
        yield Skip(where, "not a JSON object")
    elif reader := reader_for(value):
        yield reader(value, where, source)
    elif complaint := _complaint(value):
        if where == "record 1":
            raise Refused(f"it is an API's error reply ({complaint}). Download it again.")
        yield Skip(where, f"an API's error reply ({complaint})")
    elif (contents := _contents(value)) is not None:
        within = "" if where == "record 1" else f"{where}, "
        for number, item in enumerate(contents, 1):
            yield from _records(item, f"{within}record {number}", source)
    else:
        yield Skip(where, "it has neither a title nor an abstract")


def read(source: Source) -> Iterator[Record | Skip]:
    for where, value in values(source):
        yield from _records(value, where, source)
