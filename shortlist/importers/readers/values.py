"""Values of the expected shape, whatever a file holds in their place."""

import re
from typing import Any

from shortlist.importers.record import Record
from shortlist.text.metadata.names import people
from shortlist.text.metadata.works import type_named

_NAME_KEYS = ("name", "fullname", "full_name", "display_name", "literal")
_DEPARTMENT = re.compile(r"(?i)\b(?:dep(?:artmen)?t|faculty|school|college|division|institute)\b")


def text(value: object) -> str:
    """A string or number, or the first of a list of them."""
    if isinstance(value, list):
        value = value[0] if value else ""
    if isinstance(value, str):
        return value
    return str(value).removesuffix(".0") if isinstance(value, int | float) and not isinstance(value, bool) else ""


def items(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value] if value else []


def mapping(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def at(value: object, *path: str) -> Any:
    """What lies down a path of keys, or None."""
    for key in path:
        value = mapping(value).get(key)
    return value


def _first(item: dict[str, Any], *keys: str) -> str:
    return next(filter(None, (text(item.get(key)) for key in keys)), "")


def _named(value: object) -> str:
    if not isinstance(value, dict):
        return text(value)
    family = _first(value, "family", "surname", "last", "lastName", "last_name")
    if not family:
        whole = _first(value, "literal") or ("sequence" in value and _first(value, "name"))  # CSL's, and Crossref's
        return f"{{{whole}}}" if whole and whole != "others" and " " in whole else _first(value, *_NAME_KEYS)
    given = _first(value, "given", "given_name", "first", "firstName", "first_name")
    given = f"{given} {_first(value, 'dropping-particle')}".strip()  # "Beethoven, Ludwig van"
    surname = f"{_first(value, 'non-dropping-particle')} {family}".strip()
    return ", ".join(filter(None, (surname, _first(value, "suffix"), given)))


def names(value: object) -> list[str]:
    """Authors, from one string or from a list of strings or objects."""
    if isinstance(value, str):
        return people(value)
    return [each if isinstance(each, str) else _named(each) for each in items(value)]


def terms(value: object) -> list[str]:
    """Keywords or tags, from a list or from one string. Commas separate them only where nothing stronger does."""
    if isinstance(value, str):
        parts = re.split(r"[;\n|]", value)
        return [part.strip() for part in (parts if len(parts) > 1 else value.split(",")) if part.strip()]
    return [each if isinstance(each, str) else _named(each) for each in items(value)]


def first_link(links: str) -> str:
    """The first of several links in one field."""
    return re.split(r"[\s;|]+(?=https?://)", links.strip(), maxsplit=1)[0]


def citation_key(field: str) -> str:
    """A field that holds either a citation key or a database's number for the record."""
    return "" if field.strip().isdigit() else field


def pages(first: object, last: object) -> str:
    return "–".join(dict.fromkeys(filter(None, (text(first).strip(), text(last).strip()))))


def standard_number(number: str, kind: str) -> dict[str, str]:
    """RIS and EndNote have one field for an ISBN, an ISSN, and the number of a report or patent."""
    if re.match(r"(?:\d-?){9}", number) and kind != "patent":
        return {"isbn": number}
    is_own = kind in ("techreport", "patent", "standard") and not re.match(r"\d{4}-\d{3}[\dX]\b", number)
    return {"number" if is_own else "issn": number} if number else {}


def _as_genre(degree: str) -> str:
    return degree if re.search("(?i)thesis|dissertation", degree) else f"{degree} thesis"


def in_its_place(record: Record) -> Record:
    """`record` with the publisher of a thesis as its school, and that of a report as its institution."""
    details = record.details
    if record.kind.endswith("thesis"):  # EndNote gives the degree as the volume, and the department as the venue
        if re.fullmatch(r"\D{2,}", degree := details.get("volume", "")):
            record.kind, details["genre"], details["volume"] = type_named("thesis", degree), _as_genre(degree), ""
        if _DEPARTMENT.search(record.venue) and details.get("publisher"):
            record.venue = ""
    if record.kind == "phdthesis" and not details.get("genre"):
        details["genre"] = "Thesis"  # the source does not say that it is a doctor's
    named = "school" if record.kind.endswith("thesis") else "institution" if record.kind == "techreport" else ""
    if named and not details.get(named) and not record.venue:
        details[named] = details.pop("institution", "") or details.pop("publisher", "")
    return record
