"""Which facts from the folder may enter the library: those that an import could have brought."""

import json
import re
from collections.abc import Callable, Mapping
from datetime import datetime
from typing import Any

from shortlist import limits
from shortlist.db.tables.attachments import IN_FILE, IN_ZOTERO
from shortlist.model import STATUSES
from shortlist.sync.roots import stays_inside
from shortlist.text.control_characters import printable
from shortlist.text.folding import label
from shortlist.text.keys import is_citable
from shortlist.text.links import is_web_link
from shortlist.text.tags import clean_tag

Check = Callable[[Any], object]
DOCUMENT_NAME = re.compile(r"(?:paper|list)/[\w-]{1,64}|queue|library")
DIGEST = re.compile(r"[0-9a-f]{64}")


def _text(longest: int) -> Check:
    return lambda value: isinstance(value, str) and len(value) <= longest and printable(value) == value


def _each(check: Check) -> Check:
    return lambda values: isinstance(values, list) and len(values) <= limits.AUTHORS and all(map(check, values))


def _row(*checks: Check) -> Check:
    return lambda row: isinstance(row, list) and all(check(cell) for check, cell in zip(checks, row, strict=True))


def _json(check: Check) -> Check:
    return lambda text: len(text) <= limits.LINE_CHARS and text.encode() and check(json.loads(text))


def _object_with(*names: str) -> Check:
    return _json(lambda value: isinstance(value, dict) and value.keys() >= set(names))


def _number(least: int, most: int) -> Check:
    return lambda value: type(value) is int and least <= value <= most


def _time(value: str) -> bool:
    return value == "" or 1 < datetime.fromisoformat(value).year < 9999


def _anything(_: object) -> bool:
    return True


def _path(value: str) -> object:
    return _FIELD(value) and stays_inside(value)


_FIELD, _NAME, _NOTE = _text(limits.FIELD_CHARS), _text(limits.NAME_CHARS), _text(limits.NOTE_CHARS)
_PEOPLE = _each(lambda name: all(_FIELD(k) and (v is True or _FIELD(v)) for k, v in name.items()))
_FIELDS: dict[str, Check] = {
    **dict.fromkeys("venue doi arxiv_id openreview_id decision kind venue_full".split(), _FIELD),
    **dict.fromkeys(("url", "pdf_url"), lambda value: _FIELD(value) and is_web_link(value)),
    **dict.fromkeys(("authors", "keywords"), _each(_FIELD)),
    **dict.fromkeys(("names.author", "names.editor"), _PEOPLE),
    "title": _text(limits.TITLE_CHARS),
    "title_derived": lambda value: value is True,
    "abstract": _text(limits.ABSTRACT_CHARS),
    "year": _number(1, 9999),
}


def _fields(fields: Mapping[str, Any]) -> bool:
    return all(
        _FIELD(name) and _NOTE(value) if name.startswith("details.") else _FIELDS[name](value)
        for name, value in fields.items()
    )


_GAINED = _object_with(*"tags fingerprints originals aliases files origins corrected lists fields".split())
_ABSORBED = _object_with(*"id key title authors keywords tags fingerprints files corrected lists".split())
_HIGHLIGHT = _row(_path, (IN_FILE, IN_ZOTERO).__contains__, _number(0, 2**31), _NAME, _NAME, _NOTE, _NOTE)
_NAMED = _row(lambda name: _FIELD(name) and label(name), _NOTE)
_PLACE = _number(0, 2**31)

# For each kind of fact, the checks of the rest of its name and of its value.
_KINDS: dict[str, tuple[Check, Check]] = {
    "field": (_FIELD, _fields),
    "corrected": (_NAME, _row(_time, _fields)),
    "key": (is_citable, _number(0, 1)),
    "status": (_time, STATUSES.__contains__),
    "rating": (_anything, _number(1, 5)),
    "own": (_anything, _anything),
    "doubt": (_anything, _FIELD),
    "note": (_anything, _anything),  # its history has checked it
    "tags": (_json(_row(lambda tag: tag and _NAME(tag) and clean_tag(tag) == tag)), _PLACE),
    "key_aliases": (_json(_row(is_citable)), _PLACE),
    "fingerprints": (lambda listed: all(int(each).bit_length() < 64 for each in listed.split(",")), _PLACE),
    "status_history": (_json(_row(_time, STATUSES.__contains__)), _PLACE),
    "originals": (_json(_row(_object_with(), lambda source: source is None or _FIELD(source))), _PLACE),
    "merges": (_json(_row(_time, _ABSORBED, _GAINED)), _PLACE),
    "highlights": (_json(_HIGHLIGHT), _PLACE),
    "origin": (_FIELD, _object_with()),
    "file": (lambda name: name and _path(name), lambda digest: digest == "" or DIGEST.fullmatch(digest)),
    "pdf": (_anything, _path),
    "entry": (DOCUMENT_NAME.fullmatch, _time),
    "passed": (DOCUMENT_NAME.fullmatch, _time),
    "remark": (DOCUMENT_NAME.fullmatch, _NOTE),
    "date": (DOCUMENT_NAME.fullmatch, _time),
    **dict.fromkeys(("presenter", "section", "event"), (DOCUMENT_NAME.fullmatch, _NAME)),
    "title": (_anything, lambda name: _text(limits.LIST_NAME_CHARS)(name) and label(name)),
    "description": (_anything, _NOTE),
    **dict.fromkeys(("saved_searches", "venue_names", "follows"), (_anything, _NAMED)),
    "interest": (_text(limits.QUERY_CHARS), _PLACE),
    "distinct": (_anything, _anything),
    "arrival": (_anything, _row(_FIELD, _time)),
}


def is_known(name: str) -> bool:
    """False for a kind of fact that a later release has added, which is carried along unread."""
    return name.partition("/")[0] in _KINDS


def is_valid(name: str, value: object) -> bool:
    kind, _, rest = name.partition("/")
    try:
        check_rest, check_value = _KINDS[kind]
        return bool(check_rest(rest) and check_value(value))
    except (AttributeError, KeyError, RecursionError, TypeError, ValueError):
        return False
