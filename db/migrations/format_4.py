"""The migration from format 3 to format 4, in which a paper is one record and a merge is a fact."""

import json
from collections import defaultdict
from difflib import SequenceMatcher
from sqlite3 import Connection
from typing import Any

from shortlist.db.migrations import journal_3, sync_1
from shortlist.db.migrations.format_1 import NOW, PAPER
from shortlist.db.migrations.format_2 import record_of
from shortlist.db.migrations.old_records import old_highlights, unmerged
from shortlist.db.records import rows
from shortlist.db.tables.ordering import placed
from shortlist.matching.fingerprints import findable_by
from shortlist.record import description
from shortlist.record.history import Unreadable
from shortlist.record.marks import uid_from
from shortlist.record.merge import diff, patched
from shortlist.record.registry import Facts, of_field
from shortlist.system.log import logged
from shortlist.text.language.folding import label

_REBUILT = "attachments highlights origins key_aliases distinct_pairs sync_documents".split()
_DROPPED = "merges edits sync_names sync_pending sync_paths received_edits".split()
_KEPT_TRIGGERS = "note_replaced note_removed note_overwritten note_orphaned paper_identified imports_renamed".split()
_TABLES = f"""
UPDATE papers SET corrected_at = (
    SELECT json_group_object(value, coalesce(json_extract(corrected_at, '$."' || value || '"'), ''))
    FROM json_each(corrected) WHERE value != 'pdf') WHERE corrected != '[]' OR corrected_at != '{{}}';
UPDATE papers SET decision = 'under review' WHERE decision = 'active' AND NOT instr(corrected, 'decision');
DROP INDEX IF EXISTS papers_with_pdf;
ALTER TABLE papers DROP COLUMN pdf;
ALTER TABLE papers DROP COLUMN corrected;
ALTER TABLE changes ADD COLUMN is_text INTEGER NOT NULL DEFAULT 1;
CREATE INDEX papers_corrected ON papers (id) WHERE corrected_at != '{{}}';
CREATE INDEX changes_to_text ON changes (id) WHERE is_text;
CREATE INDEX action_rows_of_notes ON action_rows (id) WHERE table_name = 'notes';
CREATE INDEX followed_by_paper ON followed (paper_id);
DELETE FROM followed WHERE paper_id NOT IN (SELECT id FROM papers);
ALTER TABLE lists ADD COLUMN collection TEXT NOT NULL DEFAULT '';
ALTER TABLE lists ADD COLUMN query TEXT NOT NULL DEFAULT '';
ALTER TABLE lists ADD COLUMN sources TEXT NOT NULL DEFAULT '';
ALTER TABLE lists ADD COLUMN is_renamed INTEGER NOT NULL DEFAULT 0;
ALTER TABLE orphaned_notes ADD COLUMN members TEXT NOT NULL DEFAULT '{{}}';
ALTER TABLE orphaned_notes ADD COLUMN list_name TEXT NOT NULL DEFAULT '';
ALTER TABLE sync_files ADD COLUMN digest TEXT NOT NULL DEFAULT '';
CREATE TABLE attachments (
    paper_id {PAPER},
    uid TEXT NOT NULL DEFAULT (lower(hex(randomblob(8)))),
    position INTEGER NOT NULL DEFAULT 0,
    name TEXT NOT NULL DEFAULT '',
    content TEXT,
    signature TEXT NOT NULL DEFAULT '',
    path TEXT NOT NULL,
    own_path TEXT NOT NULL DEFAULT '',
    digest TEXT,
    marks TEXT NOT NULL DEFAULT '',
    stranger TEXT NOT NULL DEFAULT '',
    downloaded TEXT NOT NULL DEFAULT '',
    PRIMARY KEY (paper_id, uid)
);
CREATE INDEX attachments_by_digest ON attachments (digest);
CREATE INDEX attachments_by_content ON attachments (content);
CREATE INDEX attachments_by_path ON attachments (path);
CREATE TABLE highlights (
    paper_id {PAPER},
    uid TEXT NOT NULL DEFAULT (lower(hex(randomblob(8)))),
    file TEXT NOT NULL,
    origin TEXT NOT NULL,
    page INTEGER NOT NULL,
    kind TEXT NOT NULL,
    colour TEXT NOT NULL,
    text TEXT NOT NULL,
    comment TEXT NOT NULL,
    position INTEGER NOT NULL DEFAULT 0,
    label TEXT NOT NULL DEFAULT '',
    tags TEXT NOT NULL DEFAULT '',
    lead_in TEXT NOT NULL DEFAULT '',
    PRIMARY KEY (paper_id, uid)
);
CREATE TABLE superseded_marks (paper_id {PAPER}, mark TEXT NOT NULL, PRIMARY KEY (paper_id, mark));
CREATE TABLE bookmarks (
    paper_id {PAPER},
    page INTEGER NOT NULL,
    words TEXT NOT NULL,
    percent INTEGER NOT NULL,
    moved_at TEXT NOT NULL,
    PRIMARY KEY (paper_id)
);
CREATE TABLE origins (
    paper_id INTEGER NOT NULL,
    name TEXT NOT NULL,
    brought TEXT NOT NULL,
    PRIMARY KEY (paper_id, name)
);
CREATE INDEX origins_by_name ON origins (name);
CREATE TABLE key_aliases (alias TEXT NOT NULL COLLATE NOCASE, paper_id {PAPER}, PRIMARY KEY (alias, paper_id));
CREATE INDEX key_aliases_by_paper ON key_aliases (paper_id);
CREATE TABLE distinct_pairs (uid TEXT NOT NULL, other_uid TEXT NOT NULL, PRIMARY KEY (uid, other_uid));
CREATE TABLE merge_links (
    paper_id {PAPER},
    into_uid TEXT NOT NULL,
    merged_at TEXT NOT NULL,
    PRIMARY KEY (paper_id, into_uid)
);
CREATE INDEX merge_links_by_target ON merge_links (into_uid);
CREATE TABLE members (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    paper_id {PAPER},
    uid TEXT NOT NULL UNIQUE,
    record TEXT NOT NULL,
    shown TEXT,
    joined_at TEXT NOT NULL DEFAULT {NOW}
);
CREATE INDEX members_by_paper ON members (paper_id);
CREATE TABLE former_papers (
    uid TEXT PRIMARY KEY,
    paper_id INTEGER NOT NULL,
    key TEXT COLLATE NOCASE,
    title TEXT,
    import_id INTEGER,
    fingerprints TEXT
);
CREATE INDEX former_papers_by_id ON former_papers (paper_id);
CREATE INDEX former_papers_by_key ON former_papers (key);
CREATE TABLE sync_documents (
    name TEXT PRIMARY KEY,
    paper_id INTEGER,
    list_id INTEGER UNIQUE,
    file TEXT,
    has_collision INTEGER NOT NULL DEFAULT 0,
    deviations TEXT NOT NULL DEFAULT '{{}}',
    state BLOB NOT NULL
);
CREATE INDEX sync_documents_by_paper ON sync_documents (paper_id);
CREATE INDEX sync_documents_by_file ON sync_documents (file);
CREATE INDEX sync_documents_collided ON sync_documents (paper_id) WHERE has_collision
"""
_OF_TEXT = "notes key_aliases attachments highlights".split()
_OF_THE_USER = "states bookmarks superseded_marks tags list_entries passed_over followed merge_links members".split()
_UNLOGGED = "originals fingerprints status_history".split()  # they change only along with others

Rows = dict[str, list[dict[str, Any]]]


def _trigger(db: Connection, name: str, event: str, *statements: str) -> None:
    db.execute(f"CREATE TRIGGER {name} {event} BEGIN {'; '.join(statements)}; END")


def log_changes(db: Connection, table: str, paper: str = "{row}.paper_id", *, is_text: bool) -> None:
    """Let the change log see a table. Each table that a paper owns needs this."""
    for event, images in (("insert", ["new"]), ("delete", ["old"]), ("update", ["old", "new"])):
        papers = " UNION ".join(f"SELECT {paper.format(row=row)}, {int(is_text)}" for row in images)
        _trigger(
            db,
            f"{table}_{event}_logged",
            f"AFTER {event} ON {table}",
            f"INSERT INTO changes (paper_id, is_text) {papers}",
        )


def _triggers(db: Connection) -> None:
    log_changes(db, "papers", "{row}.id", is_text=True)
    log_changes(db, "lists", "0", is_text=False)
    for table in (*_OF_TEXT, *_OF_THE_USER):
        log_changes(db, table, is_text=table in _OF_TEXT)
    paired = "INSERT INTO changes (paper_id, is_text) SELECT id, 0 FROM papers WHERE uid IN (new.uid, new.other_uid)"
    _trigger(db, "distinct_pairs_logged", "AFTER INSERT ON distinct_pairs", paired)
    whole = "SELECT json_group_array(fingerprint) FROM fingerprints WHERE paper_id = old.id AND fingerprint & 1"
    former = f"INSERT INTO former_papers VALUES (old.uid, old.id, old.key, old.title, old.import_id, ({whole}))"
    _trigger(db, "paper_remembered", "BEFORE DELETE ON papers", "DELETE FROM former_papers WHERE uid = old.uid", former)
    # The sqlite3 shell starts with foreign keys off.
    owned = (f"DELETE FROM {table} WHERE paper_id = old.id" for table in (*_OF_TEXT, *_OF_THE_USER, *_UNLOGGED))
    _trigger(db, "papers_cleared_up", "AFTER DELETE ON papers", *owned)
    entries = (f"DELETE FROM {table} WHERE list_id = old.id" for table in ("list_entries", "passed_over"))
    _trigger(db, "lists_cleared_up", "AFTER DELETE ON lists", *entries)
    remarks = f"""INSERT INTO orphaned_notes (uid, record, text, list_name)
        SELECT uid, {record_of("papers")}, remark, name FROM list_entries
        JOIN papers ON papers.id = paper_id JOIN lists ON lists.id = list_id WHERE remark != '' AND"""
    described = """INSERT INTO orphaned_notes (record, text, list_name)
        SELECT json_object('title', 'The list ' || old.name), old.description, old.name WHERE old.description != ''"""
    _trigger(
        db, "list_orphaned", "BEFORE DELETE ON lists", f"{remarks} list_id = old.id ORDER BY position DESC", described
    )
    unkept = "NOT EXISTS (SELECT 1 FROM orphaned_notes kept WHERE kept.uid = old.uid AND text = remark)"
    _trigger(db, "remarks_orphaned", "BEFORE DELETE ON papers", f"{remarks} paper_id = old.id AND {unkept}")
    settled = "UPDATE sync_documents SET has_collision = 0 WHERE paper_id = new.paper_id AND has_collision"
    _trigger(db, "collision_settled", "AFTER UPDATE OF text ON notes", settled)


def _identities(db: Connection, old: Rows) -> dict[int, str]:
    """The uid of each paper that is or was here. One that has travelled takes the name by which the others know it."""
    names = defaultdict(list)
    for row in old["sync_names"]:
        names[row["document_id"]].append(row["name"].removeprefix("paper/"))
    travelled = {row["paper_id"]: min(names[row["id"]]) for row in old["sync_documents"] if row["paper_id"]}
    present = dict(db.execute("SELECT id, uid FROM papers").fetchall())
    former = journal_3.removed_papers(db)
    former |= dict(db.execute("SELECT former_id, uid FROM orphaned_notes WHERE former_id AND uid NOT NULL").fetchall())
    uids = former | present | travelled
    for paper, uid in (*(former | present).items(), *travelled.items()):
        if paper not in present or uid != uids[paper]:
            db.execute("INSERT OR IGNORE INTO former_papers (uid, paper_id) VALUES (?, ?)", [uid, paper])
    db.executemany("UPDATE OR IGNORE papers SET uid = ?2 WHERE id = ?1 AND uid != ?2", travelled.items())
    db.executemany("UPDATE orphaned_notes SET uid = ?2 WHERE former_id = ?1", uids.items() - present.items())
    ids = {uid: paper for known in (former, present, uids) for paper, uid in known.items()}
    origins = ((ids.get(row["uid"], 0), row["name"], row["brought"]) for row in old["origins"])
    db.executemany("INSERT INTO origins VALUES (?, ?, ?)", origins)
    db.executemany(
        "INSERT INTO key_aliases VALUES (:alias, :paper_id)",
        [r for r in old["key_aliases"] if r["paper_id"] in present],
    )
    pairs = (sorted(uids.get(paper, "") for paper in row.values()) for row in old["distinct_pairs"])
    db.executemany("INSERT OR IGNORE INTO distinct_pairs VALUES (?, ?)", pairs)
    return uids


def _files(db: Connection, old: Rows, mains: dict[int, str], travelled: dict[tuple[int, str], dict[str, Any]]) -> None:
    files, marks = defaultdict[int, dict[str, str | None]](dict), defaultdict(list)
    for paper, path, digest in (*((*main, None) for main in mains.items()), *(r.values() for r in old["attachments"])):
        files[paper][path] = digest
    for row in old["highlights"]:
        name = travelled.get((row["paper_id"], row["file"]), {}).get("name", row["file"])
        marks[row["paper_id"]].append(
            (name, *(row[c] for c in ("origin", "page", "kind", "colour", "text", "comment")))
        )
    changes = {}
    for paper in rows.load(db, {*files, *marks}, ()):
        facts = old_highlights(marks[paper])
        for place, (path, digest) in enumerate(files[paper].items(), 1):
            sent = travelled.get((paper, path), {})
            name = sent.get("name", path)
            read = old_highlights(each for each in marks[paper] if each[:2] == (name, "file"))
            file = {"file": -1 if path == mains.get(paper) else place, "path": path, "file_name": sent.get("name")}
            file |= {"digest": digest, "content": sent.get("digest") or digest, "marks": digest and json.dumps(read)}
            facts |= {f"{field}/{uid_from(name)}": value for field, value in file.items() if value}
        changes[paper] = dict[str, Any](), facts
    rows.store(db, changes)


def _places(db: Connection, list_id: int | None, order: list[int]) -> dict[int, int]:
    """Give the papers of a list or the queue their places in the shared order, and new ones to those moved since."""
    table, which = (
        ("list_entries", f"list_id = {list_id}") if list_id else ("states", "status IN ('queued', 'reading')")
    )
    here = [
        paper for (paper,) in db.execute(f"SELECT paper_id FROM {table} WHERE {which} ORDER BY position NULLS LAST, 1")
    ]
    shared = {paper: place for place, paper in reversed(list(enumerate(order, 1))) if paper in here}
    blocks = SequenceMatcher(None, sorted(shared, key=shared.__getitem__), here, autojunk=False).get_matching_blocks()
    moving = set(here) - {paper for _, start, length in blocks for paper in here[start : start + length]}
    places = {**shared, **placed(shared, here, moving)}
    db.executemany(f"UPDATE {table} SET position = ?2 WHERE paper_id = ?1 AND {which}", places.items())
    return shared


def _documents(db: Connection, old: Rows, uids: dict[int, str]) -> None:
    documents, papers = dict[str, dict[str, Any]](), {row["id"]: row["paper_id"] for row in old["sync_documents"]}
    ids = {row["name"].removeprefix("paper/"): papers.get(row["document_id"]) for row in old["sync_names"]}
    places = defaultdict[str, dict[str, int]](dict)
    for row in old["sync_documents"]:
        with logged(Unreadable):  # it comes again from the folder
            histories, facts = sync_1.converted(row["name"], row["state"]) if row["state"] else ({}, {})
            seen = sync_1.records_in(row["name"], patched(facts, json.loads(row["deviations"])))
            for name, record in sync_1.records_in(row["name"], facts).items() if histories else ():
                is_here = name == f"paper/{uids.get(row['paper_id'])}" or name not in of_field(facts, "name")
                documents[name] = row | {"name": name, "deviations": diff(record, seen.get(name, {}))}
                documents[name] |= {} if is_here else {"paper_id": None}
            for name, history in histories.items():
                unowned: dict[str, Any] = {"name": name, "paper_id": None, "list_id": None, "deviations": {}}
                documents[name] = documents.get(name, row | unowned) | {"state": history.state()}
                if order := history.facts.get("order_1"):
                    for paper, place in _places(db, row["list_id"], [ids.get(uid) or 0 for uid in order[1]]).items():
                        places[f"paper/{uids[paper]}"][f"place/{row['name']}" if row["list_id"] else "queue"] = place
    db.executemany(
        "INSERT INTO sync_documents VALUES (:name, :paper_id, :list_id, :file, :has_collision, :deviations, :state)",
        (
            row | {"deviations": json.dumps(row["deviations"] | places[name])}
            for name, row in documents.items()
            if name != "queue"
        ),
    )


def _members(db: Connection, old: Rows, uids: dict[int, str], lists: dict[str, str]) -> dict[str, Facts]:
    merges, members, sql = defaultdict(list), dict[str, Facts](), "INSERT INTO members VALUES (?, ?, ?, ?, ?, ?)"
    for row in old["merges"]:
        merges[row["paper_id"]].append((row["merged_at"], row["absorbed"], row["gained"], row["id"]))
    roots = []
    for paper, shown in rows.load(db, merges).items():
        records = unmerged(uids[paper], shown, merges[paper], lambda name: lists.get(label(name), "0"))
        for (at, *_, number), uid in zip(sorted(merges[paper], reverse=True), records, strict=False):
            db.execute(sql, [number, paper, uid, json.dumps(records[uid]), None, at])
        roots.append(
            [None, paper, uids[paper], json.dumps(records[uids[paper]]), json.dumps(shown), min(merges[paper])[0]]
        )
        members |= records
    db.executemany(sql, roots)
    return members


def _fingerprints(db: Connection) -> None:
    """Format 1 made fewer."""
    if db.execute("DELETE FROM settings WHERE name = 'fingerprints are outdated' RETURNING value").fetchall() == [
        ("true",)
    ]:
        for (start,) in db.execute("SELECT DISTINCT id / 1000 * 1000 FROM papers").fetchall():
            records = rows.load(db, range(start, start + 1000), ["papers"])
            marks = ((paper, n) for paper, facts in records.items() for n in findable_by(description.paper_in(facts)))
            db.executemany("INSERT OR IGNORE INTO fingerprints VALUES (?, ?)", marks)


def format_4(db: Connection) -> None:
    journal = journal_3.with_whole_images(db)
    old = {table: list(rows.named_rows(db, f"SELECT * FROM {table}")) for table in (*_REBUILT, *_DROPPED)}
    mains = dict(db.execute("SELECT id, CAST(pdf AS TEXT) FROM papers WHERE pdf != ''").fetchall())
    for (name,) in db.execute("SELECT name FROM sqlite_schema WHERE type = 'trigger'").fetchall():
        if name not in _KEPT_TRIGGERS:
            db.execute(f'DROP TRIGGER "{name}"')
    for statement in (*(f"DROP TABLE {table}" for table in old), *_TABLES.split(";")):
        db.execute(statement)
    uids, travelled = _identities(db, old), {(row["paper_id"], row["path"]): row for row in old["sync_paths"]}
    lists = {label(name): str(list_id) for list_id, name in db.execute("SELECT id, CAST(name AS TEXT) FROM lists")}
    _files(db, old, mains, travelled)
    _fingerprints(db)
    _documents(db, old, uids)
    members = _members(db, old, uids, lists)
    journal_3.rewrite(db, journal, uids, {file: row["name"] for file, row in travelled.items()}, lists, members)
    _triggers(db)
