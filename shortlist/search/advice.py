"""What to say when a filter names something that the library does not have."""

from difflib import get_close_matches

from shortlist.search.completion import known_values
from shortlist.search.query import FIELDS, Label, Query
from shortlist.search.snapshot import Snapshot

_NAMING_A_PAPER = ("key", "doi", "arxiv", "cites", "cited-by")


def _instead(typed: str, known: list[str]) -> str:
    close = [each for each in known if each.startswith(typed)] or get_close_matches(typed, known, 1)
    return f": try {close[0]}" if close else ""


def advice(snapshot: Snapshot, query: Query) -> str:
    """For a query that found nothing: a few words on its first likely mistake, or ""."""
    for word in query.free:
        field, _, value = word.lower().partition(":")
        if value and not value.startswith("/") and (instead := _instead(field, list(FIELDS))):
            return f"no field “{field}”{instead}"
    for clause in query.clauses:
        if isinstance(clause, Label) and not clause.negated and clause.field not in _NAMING_A_PAPER:
            known = known_values(snapshot, clause.field)
            if not set(known) & set(clause.values):
                return f"no {clause.field} “{clause.values[0]}”{_instead(clause.values[0], known)}"
    return ""
