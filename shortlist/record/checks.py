"""Checks of the values that come from another library. Each may also raise for a value of the wrong type."""

import json
import re
from collections.abc import Callable, Mapping
from datetime import datetime
from typing import Any

from shortlist import limits
from shortlist.text.display import printable
from shortlist.text.language.folding import label
from shortlist.text.metadata.keys import is_citable
from shortlist.text.metadata.links import is_web_link
from shortlist.text.metadata.tags import clean_tag
from shortlist.text.metadata.works import ROLES

Check = Callable[[Any], object]


def text(longest: int) -> Check:
    return lambda value: isinstance(value, str) and len(value) <= longest and printable(value) == value


def number(least: int, most: int) -> Check:
    return lambda value: type(value) is int and least <= value <= most


def row(*checks: Check) -> Check:
    return lambda cells: isinstance(cells, list) and all(f(cell) for f, cell in zip(checks, cells, strict=True))


def optional(check: Check) -> Check:
    return lambda value: value is None or check(value)


def _each(check: Check) -> Check:
    return lambda values: isinstance(values, list) and len(values) <= limits.AUTHORS and all(map(check, values))


NAME, FIELD, WORDS = text(limits.NAME_CHARS), text(limits.FIELD_CHARS), text(2 * limits.NOTE_CHARS)
UID, DIGEST = re.compile(r"[\w-]{1,64}").fullmatch, re.compile(r"[0-9a-f]{64}").fullmatch
NAMED = row(lambda name: FIELD(name) and label(name), WORDS)


def time(value: str) -> bool:
    return value == "" or 1 < datetime.fromisoformat(value).year < 9999


def true_or_time(value: Any) -> bool:
    return value is True or time(value)


def item(value: str) -> bool:
    """What another program said of a paper."""
    parts = (said := json.loads(value)).get("parts", {}).values()
    return all(isinstance(each.get("note", ""), str) for each in (said, *parts))


def collection(value: str) -> bool:
    said = json.loads(value)
    return bool(FIELD(said["origin"]) and list_name(said["name"]) and isinstance(said["version"], list))


def place(value: object) -> bool:
    return isinstance(value, int | float) and abs(value) < 2**53


def note(value: object) -> bool:
    """A note is kept as it was typed, control characters included. Two whole ones may have collided."""
    return isinstance(value, str) and len(value.encode()) > 0 and len(value) <= 2 * limits.NOTE_CHARS


def tag(value: str) -> bool:
    return bool(value and NAME(value) and clean_tag(value) == value)


def list_name(value: str) -> bool:
    return bool(text(limits.LIST_NAME_CHARS)(value) and label(value))


def json_object(value: str) -> bool:
    return len(value.encode()) <= limits.LINE_CHARS and isinstance(json.loads(value), dict)


def travelling_path(value: str) -> bool:
    """One under a root, such as "<Papers>/a.pdf", must lead to a place under it on every system."""
    root, _, rest = value.partition(">/")
    leaves = root.startswith("<") and re.search(r"(?:^|[/\\])\.\.(?:[/\\]|$)|^[/\\]|^\w:", rest)
    return bool(FIELD(value)) and not leaves


_PEOPLE = _each(lambda name: all(FIELD(part) and (value is True or FIELD(value)) for part, value in name.items()))
_DESCRIPTION: dict[str, Check] = {
    **dict.fromkeys("venue doi arxiv_id openreview_id decision kind venue_full".split(), FIELD),
    **dict.fromkeys(("url", "pdf_url"), lambda value: FIELD(value) and is_web_link(value)),
    **dict.fromkeys(("authors", "keywords"), _each(FIELD)),
    **{f"names.{role}": _PEOPLE for role in ("author", "editor", *(each.csl for each in ROLES))},
    "key": is_citable,
    "title": text(limits.TITLE_CHARS),
    "title_derived": lambda value: value is True,
    "abstract": text(limits.ABSTRACT_CHARS),
    "year": number(1, 9999),
    "corrected": time,
}


def description(parts: Mapping[str, Any]) -> bool:
    return all(
        FIELD(name) and WORDS(value) if name.startswith("details.") else _DESCRIPTION[name](value)
        for name, value in parts.items()
    )
