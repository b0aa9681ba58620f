"""The earlier texts of notes, stored so that a long note that is often edited takes little more room than its edits.

Triggers store each replaced text whole. A long one is then cut down to how it differs from the next: its text is the
first `head` characters of version `base_id`, then its own `text`, then that version's last `tail` characters.
"""

import json
from itertools import pairwise
from os.path import commonprefix
from sqlite3 import Connection

LONG = 2_000  # characters


def shared_ends(first: str, second: str) -> tuple[int, int]:
    """How many characters two texts share at their start, and how many more at their end."""
    head = len(commonprefix([first, second]))
    return head, len(commonprefix([first[head:][::-1], second[head:][::-1]]))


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


def compact(db: Connection, since: int) -> None:
    """Let the journal's rows after `since` refer to long texts by version, and cut those notes' older versions down."""
    papers = set()
    for row, before, after in db.execute(
        f"""SELECT id, before, after FROM action_rows
        WHERE id > ? AND table_name = 'notes' AND max(length(before), coalesce(length(after), 0)) > {LONG}""",
        [since],
    ).fetchall():
        before, after = json.loads(before), after and json.loads(after) | {"text": None}
        (version,) = db.execute(
            "SELECT max(id) FROM note_versions WHERE paper_id = ? AND base_id IS NULL AND text = ?",
            [before["paper_id"], before["text"]],
        ).fetchone()
        if version:
            papers.add(before["paper_id"])
            rows = json.dumps(before | {"text": version}), after and json.dumps(after)
            db.execute("UPDATE action_rows SET before = ?, after = ? WHERE id = ?", [*rows, row])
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
