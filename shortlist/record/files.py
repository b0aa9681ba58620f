"""A paper's files and highlights as facts."""

from collections.abc import Iterable
from typing import Any

from shortlist.model import Highlight
from shortlist.record.marks import uid_from
from shortlist.record.registry import TABLE_OF, Facts, of_field


def file_uid(facts: Facts, path: str) -> str:
    """The uid of the paper's file at `path`, or else one for it."""
    return next((uid for uid, known in of_field(facts, "path").items() if known == path), uid_from(path))


def file_facts(facts: Facts, uid: str, path: str) -> dict[str, Any]:
    """What gives a paper one more file, after those that it has."""
    return {f"file/{uid}": max(of_field(facts, "file").values(), default=0) + 1, f"path/{uid}": path}


def without_highlights(facts: Facts, uids: Iterable[str]) -> dict[str, Any]:
    gone = {f"{field.name}/{uid}" for uid in uids for field in TABLE_OF["highlight"].fields}
    return {name: value for name, value in facts.items() if name not in gone}


def highlight_facts(uid: str, file: str, origin: str, highlight: Highlight, order: int) -> dict[str, Any]:
    h = highlight
    facts = {"highlight": [file, origin, h.page, h.kind, h.colour, h.text], "comment": h.comment, "order": order}
    facts |= {"page_label": h.label, "marked_as": " ".join(h.tags), "lead_in": h.before}
    return {f"{name}/{uid}": value for name, value in facts.items() if value}
