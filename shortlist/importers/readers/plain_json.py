"""JSON objects with the fields of `Paper`, which is also what shortlist's JSON Lines export holds."""

from __future__ import annotations

from typing import Any

from shortlist.importers.record import Record, Skip
from shortlist.model import ListEntry

_TEXT = ("title", "abstract", "venue", "year", "url", "doi", "arxiv_id", "openreview_id", "decision", "kind")
_MORE_TEXT = ("pdf", "pdf_url", "key", "note", "status", "status_at", "venue_full", "added_at")


def _texts(value: object) -> list[str]:
    if isinstance(value, str):
        return value.split(";")
    return [item for item in value if isinstance(item, str)] if isinstance(value, list) else []


def _mapping(value: object) -> dict[str, str]:
    return {key: text for key, text in value.items() if isinstance(text, str)} if isinstance(value, dict) else {}


def _add_own(record: Record, own: dict[str, Any]) -> None:
    """The `shortlist` object of an export: see exporters/jsonl.py."""
    record.verbatim, record.original = True, {}
    record.queue_position = int(own["queue_position"]) if own.get("queue_position") else None
    record.corrected = _texts(own.get("corrected"))
    record.fingerprints = [
        int.from_bytes(bytes.fromhex(text)[:8], signed=True) for text in _texts(own.get("fingerprints"))
    ]
    record.lists = [
        ListEntry(str(each["name"]), int(each["position"]), str(each["remark"]), str(each["description"]))
        for each in own.get("lists", [])
    ]
    record.library = {table: _mapping(rows) for table, rows in own.get("library", {}).items()}


def read(item: object, where: str) -> Record | Skip:
    if not isinstance(item, dict):
        return Skip(where, "not a JSON object")
    record = Record(where, original=item)
    for name in (*_TEXT, *_MORE_TEXT):
        if isinstance(value := item.get(name), str | int | float):
            setattr(record, name, str(value))
    record.authors, record.keywords, record.tags = (_texts(item.get(name)) for name in ("authors", "keywords", "tags"))
    record.details = _mapping(item.get("details"))
    record.title_derived = item.get("title_derived") is True
    record.rating = item["rating"] if item.get("rating") in (1, 2, 3, 4, 5) else None
    if "shortlist" in item:
        try:
            _add_own(record, item["shortlist"])
        except (AttributeError, KeyError, OverflowError, TypeError, ValueError):
            return Skip(where, "its `shortlist` field is damaged")
    return record
