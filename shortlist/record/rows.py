"""The rows of the registry's tables as facts, and facts as rows."""

import json
from collections.abc import Mapping
from typing import Any

from shortlist.record.registry import Facts, Kind, Table

Row = Mapping[str, Any]
_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def row_key(*values: object) -> str:
    """What follows the field in the names of a row's facts."""
    return _encode(values) if len(values) > 1 else "".join(map(str, values))


def key_columns(table: Table, key: str) -> dict[str, Any]:
    return dict(zip(table.key, json.loads(key) if len(table.key) > 1 else [key], strict=False))


def facts_in(table: Table, row: Row) -> dict[str, Any]:
    suffix = f"/{row_key(*(row[column] for column in table.key))}" if table.key else ""
    facts = {}
    for field in table.fields:
        values = [row.get(column, empty) for column, empty in field.columns.items()]
        if values != list(field.columns.values()):
            facts[field.name + suffix] = values if len(values) > 1 else values[0]
        elif field.kind is Kind.SET:
            facts[field.name + suffix] = True
    return facts


def columns_in(table: Table, facts: Facts, key: str) -> dict[str, Any] | None:
    """One row's columns other than its key, or None if the facts have no such row."""
    values = [(field, facts.get(f"{field.name}/{key}" if table.key else field.name)) for field in table.fields]
    if not any(field.holds_row and value is not None for field, value in values):
        return None
    columns: dict[str, Any] = {}
    for field, value in values:
        given: Any = value if len(field.columns) > 1 else [value]
        columns |= field.columns if value is None or value is True else dict(zip(field.columns, given, strict=False))
    return columns
