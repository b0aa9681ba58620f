"""What to say when a filter names something that the library does not have."""

import re
from difflib import get_close_matches

from shortlist.search.completion import known_values
from shortlist.search.query import DATE_FIELDS, FIELDS, PAPER_FIELDS, Label, Query
from shortlist.search.snapshot import Snapshot
from shortlist.text.dates import period

_LIKE_A_FILTER = re.compile(r"([a-zA-Z][a-z_-]+):[^/:].*")
_MEANT = {"journal": "venue", "conference": "venue", "date": "year", "since": "added", "stars": "rating"}


def _instead(typed: str, known: list[str]) -> str:
    close = [each for each in known if each.startswith(typed)] or get_close_matches(typed, known, 1)
    return f": try {close[0]}" if close else ""


def unknown_filter(query: Query) -> str:
    """A few words on the first term that looks like a filter but is searched for as words, or ""."""
    for found in filter(None, map(_LIKE_A_FILTER.fullmatch, query.free)):
        field = found[1].lower()
        instead = _instead(_MEANT.get(field, field), list(FIELDS))
        if instead or found[1].islower():  # else it may be from a pasted title
            return f"no field “{field}”{instead}"
    return ""


def advice(snapshot: Snapshot, query: Query) -> str:
    """For a query that found nothing: a few words on the first filter whose value seems mistaken, or ""."""
    for clause in query.clauses:
        if isinstance(clause, Label) and clause.field in DATE_FIELDS:
            if wrong := [value for value in clause.values if not period(value)]:
                return f"no date “{wrong[0]}”: try 7d or 2026-03"
        elif isinstance(clause, Label) and not clause.negated and clause.field not in PAPER_FIELDS:
            known = known_values(snapshot, clause.field)
            if not set(known) & set(clause.values):
                return f"no {clause.field} “{clause.values[0]}”{_instead(clause.values[0], known)}"
    return ""
