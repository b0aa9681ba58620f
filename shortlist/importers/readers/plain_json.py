"""JSON objects with the fields of `Paper` or other usual names. shortlist's JSON Lines export is one such file."""

from typing import Any

from shortlist.db.tables.lists import PLAN, ListEntry, checked_plan
from shortlist.errors import ShortlistError
from shortlist.importers.readers import columns
from shortlist.importers.readers.values import mapping, text
from shortlist.importers.record import Record, Skip
from shortlist.importers.source import Source
from shortlist.model import Highlight


def _texts(value: object) -> list[str]:
    if isinstance(value, str):
        return value.split(";")
    return [item for item in value if isinstance(item, str)] if isinstance(value, list) else []


def _mapping(value: object) -> dict[str, str]:
    return {key: each for key, each in value.items() if isinstance(each, str)} if isinstance(value, dict) else {}


def _add_own(record: Record, own: dict[str, Any]) -> None:
    """The `shortlist` object of an export: see exporters/jsonl.py."""
    record.verbatim, record.original = True, {}
    record.queue_position = int(own["queue_position"]) if own.get("queue_position") else None
    times = _mapping(own.get("corrected_at"))
    record.corrected = {name: times.get(name, "") for name in _texts(own.get("corrected"))}
    record.aliases = _texts(own.get("aliases"))
    record.files += _texts(own.get("files"))
    record.highlights = [
        Highlight(int(each["page"]), *(str(each[name]) for name in ("text", "comment", "colour", "kind", "file")))
        for each in own.get("highlights", [])
    ]
    record.fingerprints = [
        int.from_bytes(bytes.fromhex(each)[:8], signed=True) for each in _texts(own.get("fingerprints"))
    ]
    record.lists = [
        ListEntry(str(each["name"]), int(each["position"]), str(each["remark"]), str(each["description"])).planned(
            checked_plan({name: str(each.get(name, "")) for name in PLAN})
        )
        for each in own.get("lists", [])
    ]
    record.passed_over = _texts(own.get("passed_over"))
    record.library = {table: _mapping(rows) for table, rows in own.get("library", {}).items()}


def read(item: dict[str, Any], where: str, source: Source) -> Record | Skip:
    record = columns.read(item, where, source.folder)
    if "details" in item:
        record.details |= _mapping(item["details"])
    if "shortlist" in item:
        record.kind, record.files = text(item.get("kind")), list(filter(None, [text(item.get("pdf"))]))
        record.names, record.own = mapping(item.get("names")), item.get("own") is True
        try:
            _add_own(record, item["shortlist"])
        except (AttributeError, KeyError, OverflowError, ShortlistError, TypeError, ValueError):
            return Skip(where, "its `shortlist` field is damaged")
    return record
