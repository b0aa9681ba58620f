"""JSON and JSON Lines: finds the records, and hands each to the reader of its dialect."""

from __future__ import annotations

import json
from collections.abc import Iterator

from shortlist.importers.readers import plain_json
from shortlist.importers.record import Record, Refused, Skip
from shortlist.importers.source import Source


def recognises(source: Source) -> bool:
    return source.head.lstrip().startswith(("{", "["))


def read(source: Source) -> Iterator[Record | Skip]:
    if source.head.lstrip().startswith("[") or source.head.lstrip().startswith("{\n"):
        try:
            document = json.loads(source.text)
        except ValueError as error:
            raise Refused(f"it is not valid JSON ({error}). Export it again.") from error
        for number, item in enumerate(document if isinstance(document, list) else [document], 1):
            yield plain_json.read(item, f"record {number}")
        return
    for number, line in enumerate(source.lines(), 1):
        if line.strip():
            try:
                yield plain_json.read(json.loads(line), f"line {number}")
            except ValueError:
                yield Skip(f"line {number}", "not valid JSON")
