"""The ids of the papers that have each value of a field, for the filters and counts that the index does not answer."""

import json

from shortlist.db.engine.transactions import Engine

_GROUPS = {
    "status": "SELECT status, json_group_array(paper_id) FROM states WHERE status != 'new' GROUP BY 1",
    "rating": "SELECT rating, json_group_array(paper_id) FROM states WHERE rating GROUP BY 1",
    "own": "SELECT own, json_group_array(paper_id) FROM states WHERE own GROUP BY 1",
    "doubt": "SELECT doubt, json_group_array(paper_id) FROM states WHERE doubt NOT NULL GROUP BY 1",
    "tag": "SELECT tag, json_group_array(paper_id) FROM tags GROUP BY 1",
    "list": "SELECT name, json_group_array(paper_id) FROM list_entries JOIN lists ON id = list_id GROUP BY list_id",
    "follow": "SELECT name, json_group_array(paper_id) FROM followed GROUP BY 1",
    "venue": "SELECT venue, json_group_array(id) FROM papers WHERE venue != '' GROUP BY 1",
    "year": "SELECT CAST(year AS INTEGER), json_group_array(id) FROM papers WHERE year GROUP BY 1",
}


def id_groups(store: Engine, field: str) -> dict[str, list[int]]:
    return {_text(value): json.loads(ids) for value, ids in store.rows(_GROUPS[field])}


def in_period(store: Engine, field: str, start: str, end: str) -> list[int]:
    """The papers that were "added", or "read", from one stored time up to another."""
    if field == "added":
        return store.column("SELECT id FROM papers WHERE added_at >= ? AND added_at < ?", start, end)
    sql = "SELECT paper_id FROM states WHERE status = 'read' AND status_at >= ? AND status_at < ?"
    return store.column(sql, start, end)


def _text(value: object) -> str:
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)


def tag_counts(store: Engine) -> dict[str, int]:
    return dict(store.rows("SELECT tag, count(*) FROM tags GROUP BY 1"))
