"""What other machines have done to the papers that steps in the undo history touched. Undo leaves that in place."""

import json
from sqlite3 import Connection

from shortlist.text.line_merge import merged


def record(db: Connection, paper_id: int, old: str, new: str) -> None:
    """Note that another machine has changed a note, unless there is no step that could overwrite it."""
    db.execute("DELETE FROM received_edits WHERE after_row < (SELECT min(id) FROM action_rows)")
    db.execute(
        """INSERT INTO received_edits (paper_id, after_row, old, new)
        SELECT ?, id, ?, ? FROM action_rows ORDER BY id DESC LIMIT 1""",
        [paper_id, old, new],
    )


def replay(db: Connection, paper_id: int, since_row: int) -> None:
    """Make again the edits that a note has received since a row of the journal, which has just been reverted."""
    edits = db.execute(
        """SELECT old, new FROM received_edits JOIN papers ON papers.id = paper_id
        WHERE paper_id = ? AND after_row >= ? ORDER BY received_edits.id""",
        [paper_id, since_row],
    ).fetchall()
    (reverted,) = db.execute("SELECT coalesce(max(text), '') FROM notes WHERE paper_id = ?", [paper_id]).fetchone()
    text = reverted
    for old, new in edits:
        text = merged(old, text, new)
    if text != reverted:
        db.execute("DELETE FROM notes WHERE paper_id = ?", [paper_id])
        db.execute("INSERT INTO notes (paper_id, text) SELECT ?, ?2 WHERE ?2 != ''", [paper_id, text])


def shared_papers(db: Connection, action: int) -> set[int]:
    """The papers that a step added and that another machine has since written to."""
    rows = db.execute(
        """SELECT paper_id FROM action_rows CROSS JOIN sync_documents ON paper_id = json_extract(after, '$.id')
        WHERE action_id = ? AND table_name = 'papers' AND before IS NULL AND is_shared""",
        [action],
    )
    return {paper for (paper,) in rows}


def keep_removals_here(db: Connection, staying: set[int]) -> None:
    """The rest of these papers' imports has been undone. It was not picked out, so other machines keep their copies."""
    db.execute(
        """UPDATE sync_pending SET uid = NULL
        WHERE import_id IN (SELECT import_id FROM papers WHERE id IN (SELECT value FROM json_each(?)))""",
        [json.dumps(list(staying))],
    )
