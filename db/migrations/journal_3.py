"""The undo history of formats 1 to 3, which noted only the key of an added row, as the steps of format 4."""

import json
import os
from collections import defaultdict
from collections.abc import Mapping
from itertools import groupby
from sqlite3 import Connection
from typing import Any

from shortlist.db.engine.journal import RECORDS
from shortlist.db.migrations.old_records import member_of, old_highlights
from shortlist.db.records.rows import named_rows
from shortlist.db.tables import note_versions
from shortlist.record import description
from shortlist.record.marks import uid_from
from shortlist.record.merge import diff, patched
from shortlist.record.registry import TABLES, Facts
from shortlist.record.rows import facts_in
from shortlist.text.language.folding import label

Step = dict[str, Any]  # a row of `action_rows`, with its images decoded
_OWNED = {table.name: table for table in TABLES}
_IS_NEW_PAPER = "table_name = 'papers' AND before IS NULL"
_WRITTEN_BY = {"mark": ("rating",), "rate": ("status", "status_at", "position", "own")}  # and by no such step


def removed_papers(db: Connection) -> dict[int, str]:
    sql = """SELECT json_extract(before, '$.id'), json_extract(before, '$.uid') FROM action_rows
        WHERE table_name = 'papers' AND after IS NULL"""
    return {paper: uid or os.urandom(16).hex() for paper, uid in db.execute(sql)}


def with_whole_images(db: Connection) -> list[Step]:
    """What a step left in a row is what the next step found there, or another machine, or else what is there now."""
    sql = f"""SELECT r.*, label FROM action_rows r JOIN actions a ON a.id = action_id
        WHERE NOT ({_IS_NEW_PAPER}) ORDER BY 1"""
    steps, later = list(named_rows(db, sql)), dict[object, dict[str, Any]]()
    received = db.execute("SELECT after_row, paper_id, old FROM received_edits ORDER BY id").fetchall()
    for step in reversed(steps):
        while received and received[-1][0] >= step["id"]:
            _, paper, text = received.pop()
            later["notes", paper] = {"paper_id": paper, "text": text}
        table, (before, after) = step["table_name"], (json.loads(step[side] or "{}") for side in ("before", "after"))
        keys = [name for (name,) in db.execute("SELECT name FROM pragma_table_info(?) WHERE pk", [table])]
        which = [(after or before)[key] for key in keys]
        if after and (not before or table == "notes"):
            sql = f"SELECT * FROM {table} WHERE {' = ? AND '.join(keys)} = ?"
            after = later.get((table, *which)) or next(named_rows(db, sql, *which), {})
            after = (
                patched(after, dict.fromkeys(_WRITTEN_BY.get(step["label"][:4], ()))) if table == "states" else after
            )
        if table == "notes":
            note_versions.expand(db, before)
        later[table, *which], step["before"], step["after"] = before, before, after
    return steps


def _facts(table: str, row: dict[str, Any], names: Mapping[tuple[int, str], str], with_pdf: bool) -> Facts:
    def file(paper: int, path: str) -> dict[str, Any]:
        return {f"file/{(uid := uid_from(names.get((paper, path), path)))}": 1, f"path/{uid}": path}

    if table == "papers":
        times = json.loads(row.get("corrected_at", "{}"))
        corrected = {name: times.get(name, "") for name in json.loads(row["corrected"]) if name != "pdf"}
        facts = description.facts_in_row({"names": "{}"} | row | {"corrected_at": json.dumps(corrected)})
        return facts | (file(row["id"], row["pdf"]) if row["pdf"] and with_pdf else {})
    if table == "attachments":
        return file(row["paper_id"], row["path"])
    if table == "highlights":
        name = names.get((row["paper_id"], row["file"]), row["file"])
        return old_highlights([(name, *(row[c] for c in ("origin", "page", "kind", "colour", "text", "comment")))])
    return facts_in(_OWNED[table], {"source": None} | row)


def rewrite(
    db: Connection,
    steps: list[Step],
    uids: Mapping[int, str],
    names: Mapping[tuple[int, str], str],
    lists: Mapping[str, str],
    members: Mapping[str, Facts],
) -> None:
    """Make one change of records from each action's rows about papers."""
    db.execute(f"DELETE FROM action_rows WHERE NOT ({_IS_NEW_PAPER})")
    added = db.execute("SELECT id, json_extract(after, '$.id') FROM action_rows").fetchall()
    images = ((json.dumps({"id": paper, "uid": uids.get(paper, "")}), row) for row, paper in added)
    db.executemany("UPDATE action_rows SET after = ? WHERE id = ?", images)
    ids = dict(db.execute("SELECT uid, paper_id FROM former_papers").fetchall())
    note = "INSERT INTO action_rows VALUES (NULL, ?, ?, ?, ?)"
    for action, found in groupby(sorted(steps, key=lambda step: step["action_id"]), lambda step: step["action_id"]):
        rows, before, after = list(found), defaultdict[str, Any](dict), defaultdict[str, Any](dict)
        has_files, removed = any(step["table_name"] == "attachments" for step in rows), list[Any]()
        for step in rows:
            table, sides = step["table_name"], [step["before"], step["after"]]
            if table == "merges":
                for row in filter(None, sides) if not all(sides) else ():
                    merge = row["merged_at"], row["absorbed"], row["gained"]
                    uid, member = member_of(merge, uids.get(row["paper_id"], ""), lambda n: lists.get(label(n), "0"))
                    before[uid], after[uid] = (members.get(uid, member) if side else None for side in sides)
            elif table == "papers" or table in _OWNED:
                owners = [r.get("id" if table == "papers" else "paper_id") or ids.get(r.get("uid")) for r in sides]
                owners = [uids.get(paper or 0) or row.get("uid") for paper, row in zip(owners, sides, strict=True)]
                old, new = (row and _facts(table, row, names, not has_files or not all(sides)) for row in sides)
                for uid in set(filter(None, owners)):
                    was, became = (
                        facts if owner == uid else {} for facts, owner in zip((old, new), owners, strict=True)
                    )
                    before[uid] = {name: was.get(name) for name in diff(was, became)} | before[uid]
                    after[uid] |= diff(was, became)
                removed += owners[:1] if table == "papers" and not sides[1] else []
            elif any(sides):
                if table == "distinct_pairs":
                    pairs = (sorted(uids.get(paper, "") for paper in row.values()) for row in sides)
                    sides = [dict(zip(("uid", "other_uid"), pair, strict=False)) for pair in pairs]
                db.execute(note, [action, table, *(json.dumps(row) if row else None for row in sides)])
        if before:
            records = (
                {uid: facts and patched({}, facts) for uid, facts in side.items()}
                for side in (before, after | dict.fromkeys(removed))
            )
            db.execute(note, [action, RECORDS, *map(json.dumps, records)])
