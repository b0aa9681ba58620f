"""A paper's description: as flat fields, which are compared a detail at a time, and as facts."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from shortlist.model import DESCRIPTION, GUESSED_VENUE, PDF_SOURCE, UNPUBLISHED, Paper
from shortlist.record.registry import Facts, of_field
from shortlist.text.metadata.names import authors_of, editors_of
from shortlist.text.metadata.rich_titles import RICH_TITLE
from shortlist.text.metadata.venues import full_venue
from shortlist.text.metadata.works import EXACT_TYPE, issued

_PREPRINT_SERVERS = ("arxiv", "biorxiv", "medrxiv", "corr", "ssrn")
_PUBLICATION = ("venue", "venue_full", "kind", "decision")
_EMPTY = {name: getattr(Paper(0, "", ""), name) for name in DESCRIPTION}
_NESTED = ("details", "names")
_PLAIN = tuple(name for name in DESCRIPTION if name not in _NESTED)
_SET_WITH = {
    "title_derived": "title",
    "names.author": "authors",
    "names.editor": "editors",
    "details.editor": "editors",
    "names.translator": "translators",
    f"details.{RICH_TITLE}": "title",
    f"details.{EXACT_TYPE}": "kind",
    f"details.{GUESSED_VENUE}": "venue",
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


def uncorrected(paper: Paper, fields: Mapping[str, Any], corrections: Mapping[str, str]) -> Fields:
    """Those of `fields` that would change `paper`, less any that the user has corrected."""
    return {name: value for name, value in differing(paper, fields).items() if edited_as(name) not in corrections}


def columns_for(paper: Paper, fields: Mapping[str, Any]) -> Fields:
    """The columns of `papers` that these flat fields set."""
    columns = {name: value for name, value in fields.items() if "." not in name}
    for column in _NESTED:
        if inner := {name.partition(".")[2]: value for name, value in fields.items() if name.startswith(f"{column}.")}:
            columns[column] = {key: value for key, value in (dict(getattr(paper, column)) | inner).items() if value}
    return columns


def applied(paper: Paper, fields: Mapping[str, Any]) -> Paper:
    """`paper` as it would be with these flat fields."""
    return replace(paper, **columns_for(paper, fields))


def described(paper: Paper, fields: Mapping[str, Any]) -> list[Change]:
    """What the user is shown of some changes."""

    def shown(value: Any) -> str:
        if isinstance(value, list | tuple):
            return "; ".join(", ".join(map(str, each.values())) if isinstance(each, dict) else each for each in value)
        return str(value or "")

    present, changes = flat(paper), dict[str, Change]()
    for name, value in sorted(fields.items(), key=lambda each: each[0] in _SET_WITH):
        field = edited_as(name)
        changes.setdefault(field, Change(paper.id, paper.key, field, shown(present.get(name)), shown(value)))
    return list(changes.values())


def _facts(fields: Mapping[str, Any], corrections: Mapping[str, str]) -> dict[str, Any]:
    facts: dict[str, Fields] = {f"field/{name}": {"corrected": at} for name, at in corrections.items()}
    for name, value in fields.items():
        if value:
            facts.setdefault(f"field/{edited_as(name)}", {})[name] = list(value) if isinstance(value, tuple) else value
    return facts


def facts_of(paper: Paper, corrections: Mapping[str, str] | None = None) -> dict[str, Any]:
    """One fact for each field as the user edits it, so that authors and their names' parts stay together."""
    return _facts(flat(paper) | {"key": paper.key}, corrections or {})


def facts_in_row(row: Mapping[str, Any]) -> dict[str, Any]:
    """The facts of a row of `papers`."""
    fields = {name: row[name] for name in (*_PLAIN, "key")} | {"title_derived": bool(row["title_derived"])}
    fields |= {name: json.loads(row[name]) for name in ("authors", "keywords")}
    fields |= {f"{name}.{key}": value for name in _NESTED for key, value in json.loads(row[name]).items()}
    arrival = {"added_at": row["added_at"], "import": row["import_id"], "source": row.get("source")}
    return _facts(fields, json.loads(row["corrected_at"])) | {name: value for name, value in arrival.items() if value}


def key_in(facts: Facts) -> str:
    return str(facts.get("field/key", {}).get("key", ""))


def corrections_in(facts: Facts) -> dict[str, str]:
    return {name: parts["corrected"] for name, parts in of_field(facts, "field").items() if "corrected" in parts}


def columns_in(facts: Facts) -> Fields:
    """Each of `DESCRIPTION`, as `Paper` has it."""
    found = dict(_EMPTY)
    for parts in of_field(facts, "field").values():
        for name, value in parts.items():
            column, _, inner = name.partition(".")
            if inner:
                found[column] = found[column] | {inner: value}
            elif column in found:
                found[column] = tuple(value) if isinstance(value, list) else value
    return found


def paper_in(facts: Facts) -> Paper:
    """The paper's description, with no id."""
    return Paper(0, key_in(facts), source=facts.get("source"), **columns_in(facts))


def is_preprint(paper: Paper) -> bool:
    return (paper.venue or "").lower() in _PREPRINT_SERVERS or paper.decision in UNPUBLISHED


def is_guessed(paper: Paper) -> bool:
    """Whether all that is known of a paper was read from its PDF."""
    return (
        paper.source == PDF_SOURCE
        and not paper.kind
        and (paper.venue in (None, "arXiv") or GUESSED_VENUE in paper.details)
    )


def gains(stored: Paper, other: Paper) -> Fields:
    """The fields of `stored` that `other` fills or improves."""
    present, offered = flat(stored), flat(other)
    found = {name: value for name, value in offered.items() if not present.get(name) and name != "title_derived"}
    printed = {name: value for name, value in offered.items() if name.startswith("details.") or name == "names.editor"}
    if stored.venue and other.venue and stored.venue != other.venue and is_preprint(other) != is_preprint(stored):
        found = {name: value for name, value in found.items() if name not in (*_PUBLICATION, *printed)}
    elif stored.venue and other.venue and stored.venue != other.venue:  # another spelling, or another venue
        found = {name: value for name, value in found.items() if name not in _PUBLICATION}
    if stored.authors and (stored.authors != other.authors or authors_of(stored) == authors_of(other)):
        found.pop("names.author", None)
    if "editor" in stored.details and editors_of(stored):
        found.pop("names.editor", None)
    if stored.title_derived and not other.title_derived:
        found |= {"title": other.title, "title_derived": False}
    if is_preprint(stored) and other.venue and not is_preprint(other) and GUESSED_VENUE not in other.details:
        found |= {name: offered[name] for name in _PUBLICATION} | printed
        found |= {name: offered[name] for name in ("year", "doi") if offered[name]}
    if is_guessed(stored) and other.source != PDF_SOURCE and not other.title_derived:
        found |= {name: offered[name] for name in ("title", "authors", "year", "abstract") if offered[name]}
        found |= {"names.author": offered.get("names.author")} if other.authors else {}
    if GUESSED_VENUE in other.details and (stored.venue or not is_guessed(stored)):  # it is not worth citing by
        found = {name: value for name, value in found.items() if name not in (*_PUBLICATION, *printed)}
    elif GUESSED_VENUE in stored.details and other.venue and not is_preprint(other):
        found |= {name: offered[name] for name in _PUBLICATION} | printed | {f"details.{GUESSED_VENUE}": None}
    if issued(other) in issued(stored) or found.get("year", stored.year) != other.year:
        found = {name: value for name, value in found.items() if name not in ("details.date", "details.month")}
    for detail, field in ((RICH_TITLE, "title"), (EXACT_TYPE, "kind")):
        if found.get(field, present[field]) != offered[field]:
            found.pop(f"details.{detail}", None)
    if other.is_retracted and not is_preprint(other):  # whatever it calls the journal
        found["details.retracted"] = "yes"
    found = differing(stored, found)
    if found.get("venue_full") == full_venue(stored.venue or ""):
        del found["venue_full"]
    return {} if found.keys() == {"kind"} else found  # every citation format has to state some kind
