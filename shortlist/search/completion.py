"""A filter's names and values: completing the last term of a query, and advice where it names nothing."""

import re
from difflib import get_close_matches

from shortlist.model import STATUSES
from shortlist.search import user_data
from shortlist.search.query import DATE_FIELDS, FIELDS, HAS, IS, PAPER_FIELDS, SORTS, TOKEN, Label, Query, quoted
from shortlist.search.snapshot import Snapshot
from shortlist.text.language.folding import label, letters
from shortlist.text.metadata.dates import period

_MOST = 8
_FIXED = {"is": IS, "status": STATUSES, "has": HAS, "sort": SORTS, "cited-by": ("mine",)}
_FIXED |= dict.fromkeys(DATE_FIELDS, ("today", "7d", "30d"))


def known_values(snapshot: Snapshot, field: str) -> list[str]:
    """The values that a filter can have: a fixed list, or the library's own with the commonest first."""
    if field in _FIXED:
        return list(_FIXED[field])
    if field in user_data.FIELDS:
        groups = snapshot.user[field]
        return list(map(label, sorted(groups, key=lambda value: -len(groups[value]))))
    return [entry.partition(":")[2] for entry, _ in snapshot.completions("labels", f"{field}:", 5000)]


def _values(snapshot: Snapshot, field: str, typed: str) -> list[str]:
    if field in _FIXED:
        return [value for value in _FIXED[field] if value.startswith(typed)]
    if field in ("venue", "tag", "list", "follow", "decision"):
        known = known_values(snapshot, field)
        return sorted((value for value in known if typed in value), key=lambda value: not value.startswith(typed))
    if field in ("author", "keyword", "source") and (start := letters(typed)):
        return [word for word, _ in snapshot.completions(field, start, _MOST + 1)]
    return []


def completions(snapshot: Snapshot, text: str) -> list[tuple[str, str]]:
    """What could come next: each as a short label, and as the whole query that it would make."""
    last = next((token for token in TOKEN.finditer(text) if token[0] and token.end() == len(text)), None)
    if last is None:
        return []
    field, value = (last["field"] or "").lower(), last["value"]
    if not field:
        names = [f"{name}:" for name in FIELDS if len(value) > 1 and name.startswith(value.lower())]
        return [(name, text[: last.start("value")] + name) for name in names]
    typed = value[value.rindex('"') :] if value.count('"') % 2 else value.rpartition(",")[2]
    found = _values(snapshot, field, label(typed))
    stem = text[: len(text) - len(typed)]
    return [(each, stem + quoted(each)) for each in found if each != label(typed)][:_MOST]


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
