"""A paper's description as one flat mapping, which is how it is compared and changed, a detail at a time."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from shortlist.db.tables.papers import DESCRIPTION, Papers
from shortlist.model import Paper

_NESTED = ("details", "names")
_PLAIN = tuple(name for name in DESCRIPTION if name not in _NESTED)
_SET_WITH = {
    "title_derived": "title",
    "names.author": "authors",
    "names.editor": "editors",
    "details.editor": "editors",
}

Fields = dict[str, Any]  # such as {"title": ..., "details.volume": ..., "names.author": ...}


@dataclass(frozen=True, slots=True)
class Change:
    """One field of one paper, before and after, as text."""

    paper_id: int
    key: str
    field: str
    old: str
    new: str


def flat(paper: Paper) -> Fields:
    nested = {f"{name}.{key}": value for name in _NESTED for key, value in getattr(paper, name).items()}
    return {name: getattr(paper, name) for name in _PLAIN} | nested


def edited_as(field: str) -> str:
    """The name under which the user corrects a flat field."""
    return _SET_WITH.get(field) or field.removeprefix("details.")


def differing(paper: Paper, fields: Mapping[str, Any]) -> Fields:
    """Those of `fields` that would change `paper`. All empty values are alike."""
    present = flat(paper)

    def comparable(value: object) -> object:
        return (list(value) if isinstance(value, tuple) else value) or None

    return {name: value for name, value in fields.items() if comparable(value) != comparable(present.get(name))}


def uncorrected(papers: Papers, paper: Paper, fields: Mapping[str, Any]) -> Fields:
    """Those of `fields` that would change `paper`, less any that the user has corrected."""
    changes = differing(paper, fields)
    corrected = papers.corrected(paper.id) if changes else []
    return {name: value for name, value in changes.items() if edited_as(name) not in corrected}


def _columns(paper: Paper, fields: Mapping[str, Any]) -> Fields:
    columns = {name: value for name, value in fields.items() if "." not in name}
    for column in _NESTED:
        if inner := {name.partition(".")[2]: value for name, value in fields.items() if name.startswith(f"{column}.")}:
            columns[column] = {key: value for key, value in (dict(getattr(paper, column)) | inner).items() if value}
    return columns


def applied(paper: Paper, fields: Mapping[str, Any]) -> Paper:
    """`paper` as it would be with these flat fields."""
    return replace(paper, **_columns(paper, fields))


def store_fields(papers: Papers, paper: Paper, fields: Mapping[str, Any], corrected: Iterable[str] = ()) -> None:
    """Set flat fields, inside an action, and mark the names in `corrected` as the user's own."""
    papers.update(paper.id, _columns(paper, fields), corrected=corrected)


def described(paper: Paper, fields: Mapping[str, Any]) -> list[Change]:
    """What the user is shown of some changes."""

    def shown(value: Any) -> str:
        if isinstance(value, list | tuple):
            return "; ".join(", ".join(map(str, each.values())) if isinstance(each, dict) else each for each in value)
        return str(value or "")

    present, changes = flat(paper), dict[str, Change]()
    for name, value in sorted(fields.items(), key=lambda each: each[0].startswith(("names.", "title_"))):
        field = edited_as(name)
        changes.setdefault(field, Change(paper.id, paper.key, field, shown(present.get(name)), shown(value)))
    return list(changes.values())
