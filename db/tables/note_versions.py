"""The earlier texts of notes, stored so that a long note that is often edited takes little more room than its edits.

Triggers store each replaced text whole. A long one is then cut down to how it differs from the next: its text is the
first `head` characters of version `base_id`, then its own `text`, then that version's last `tail` characters.
"""

from itertools import pairwise
from sqlite3 import Connection
from typing import Any

from shortlist.text.line_merge import shared_ends

LONG = 2_000  # characters


def texts(db: Connection, paper_id: int, oldest: int = 0) -> dict[int, tuple[str, str]]:
    """A note's versions from `oldest` on, newest first: each id with its text and when that was replaced."""
    found: dict[int, tuple[str, str]] = {}
    for version, text, replaced_at, base_id, head, tail in db.execute(
        """SELECT id, text, replaced_at, base_id, head, tail FROM note_versions
        WHERE paper_id = ? AND id >= ? ORDER BY id DESC""",
        [paper_id, oldest],
    ).fetchall():
        if base_id in found:
            base = found[base_id][0]
            text = base[:head] + text + base[len(base) - tail :]
        found[version] = text, replaced_at
    return found


def expand(db: Connection, image: dict[str, Any]) -> None:
    """Put back the text that `compact` took out of a note's image in the journal."""
    if isinstance(version := image.get("text"), int):
        image["text"] = texts(db, image["paper_id"], version).get(version, ("",))[0]


def compact(db: Connection, since: int) -> None:
    """For the long notes that the journal has after row `since`: let it refer to versions, and cut older ones down."""
    is_long = f"table_name = 'notes' AND max(coalesce(length(before), 0), coalesce(length(after), 0)) > {LONG}"
    paper_id = "json_extract(coalesce(before, after), '$.paper_id')"
    sql = f"SELECT DISTINCT {paper_id} FROM action_rows WHERE id > ? AND {is_long}"
    papers = [paper for (paper,) in db.execute(sql, [since])]
    for side in ("before", "after") if papers else ():
        version = f"""(SELECT max(id) FROM note_versions
            WHERE paper_id = {paper_id} AND base_id IS NULL AND text = json_extract({side}, '$.text'))"""
        db.execute(
            f"""UPDATE action_rows SET {side} = json_set({side}, '$.text', {version})
            WHERE {is_long} AND json_type({side}, '$.text') = 'text' AND {version} NOT NULL"""
        )
    for paper in papers:
        whole = db.execute(
            "SELECT id, text FROM note_versions WHERE paper_id = ? AND base_id IS NULL ORDER BY id", [paper]
        ).fetchall()
        for (version, text), (base_id, base) in pairwise(whole):
            if len(text) > LONG:
                head, tail = shared_ends(text, base)
                db.execute(
                    "UPDATE note_versions SET text = ?, base_id = ?, head = ?, tail = ? WHERE id = ?",
                    [text[head : len(text) - tail], base_id, head, tail, version],
                )
