"""The one merge. Imports, duplicate merges, sync, undo and restore differ only in where its base comes from."""

import json
from collections.abc import Iterable
from typing import Any

from shortlist.model import IN_QUEUE
from shortlist.record import description
from shortlist.record.registry import DESCRIBED, TABLE_OF, Facts, Field, Kind, field_of, of_field
from shortlist.text import line_merge

PARTS = " / "  # separates the parts of a remark


def diff(old: Facts, new: Facts) -> dict[str, Any]:
    """What turns `old` into `new`, with None for a fact that goes."""
    return dict.fromkeys(old.keys() - new.keys()) | {name: v for name, v in new.items() if old.get(name) != v}


def patched(facts: Facts, changes: Facts) -> dict[str, Any]:
    return {name: value for name, value in {**facts, **changes}.items() if value is not None}


def merged_value(field: Field, base: Any, ours: Any, theirs: Any, copied: Iterable[str] = ()) -> Any:
    """One fact with the changes of both sides. None is no fact."""
    if field.kind is Kind.SET:
        is_unchanged = (theirs is None) in (base is None, ours is None)
        return ours if is_unchanged else theirs
    if theirs in (base, ours):
        return ours
    if ours == base:
        return theirs
    if field.kind is Kind.TEXT:
        if {base, theirs} <= set(sides := (ours or "").split(line_merge.DIVIDER)):  # the two have collided before
            return line_merge.DIVIDER.join(side for side in sides if side != base)
        text = line_merge.merged(base or "", ours or "", theirs or "", copied)
        return text if text.strip() else None
    if field.kind is Kind.LINE:
        before, mine, other = ((each or "").split(PARTS) for each in (base, ours, theirs))
        parts = [part for part in mine if part in other or part not in before]
        return PARTS.join(filter(None, parts + [part for part in other if part not in before + mine])) or None
    return field.choose(ours, theirs, key=lambda value: "" if value is None else field.rank(value))


def taken_lines(*records: Facts) -> list[str]:
    """The lines that these records' notes have taken from the members of a merged paper."""
    seen = (texts for facts in records for name, texts in of_field(facts, "seen").items() if name.endswith("/note"))
    return [line for texts in seen for text in texts for line in str(text or "").split("\n")]


def _imported_lines(*records: Facts) -> list[str]:
    """The lines of the notes in Zotero, which two machines may each have imported."""
    items = (json.loads(said) for facts in records for said in of_field(facts, "origin").values())
    notes = (part.get("note", "") for item in items for part in (item, *item.get("parts", {}).values()))
    return [line for note in notes for line in note.split("\n")]


def merge(base: Facts, ours: Facts, theirs: Facts, copied: Iterable[str] = ()) -> dict[str, Any]:
    """`ours` with what `theirs` has changed since `base`. Where both changed a fact, its kind decides.

    Texts keep the words of both. Of two values ours stays, unless theirs is a later status or correction.
    """
    changes = diff(base, theirs)
    copied = [*copied, *taken_lines(ours, theirs), *_imported_lines(ours, theirs)] if "note" in changes else ()
    return patched(
        ours, {n: merged_value(field_of(n), base.get(n), ours.get(n), v, copied) for n, v in changes.items()}
    )


def tidied(facts: Facts) -> dict[str, Any]:
    """`facts` less those that a merge has left meaningless, such as the place of a paper that is not queued."""

    def has_row(name: str) -> bool:
        kind, slash, key = name.partition("/")
        return any(each.holds_row and each.name + slash + key in facts for each in TABLE_OF[kind].fields)

    def stays(name: str) -> bool:
        if name == "queue":
            return facts.get("status", [""])[0] in IN_QUEUE
        if name.startswith("passed/"):  # being on a list says more
            return not has_row(name.replace("passed", "entry", 1))
        return field_of(name).holds_row or has_row(name)

    return {name: value for name, value in facts.items() if stays(name)}


def absorb(ours: Facts, theirs: Facts, base: Facts, copied: Iterable[str] = ()) -> dict[str, Any]:
    """`ours` with what another record of the same paper adds. `base` is what was taken from that record before.

    Two sources' descriptions have no common past, so theirs offers only its corrections and what `gains` finds.
    """
    described = description.paper_in(ours)
    improved = description.applied(described, description.gains(described, description.paper_in(theirs)))
    offered = description.facts_of(improved) | dict.fromkeys(base)
    for name, value in theirs.items():
        field = field_of(name)
        if field.is_inherited and (field is not DESCRIBED or name in base or "corrected" in value):
            offered[name] = value
    return merge(patched(description.facts_of(described), base), ours, patched({}, offered), copied)
