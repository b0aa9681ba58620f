"""The migration from format 1 to format 2."""

from sqlite3 import Connection

from shortlist.db.migrations.format_1 import NOW, PAPER

_NEW_UID = "lower(hex(randomblob(16)))"
_TABLES = f"""
ALTER TABLE note_versions ADD COLUMN base_id INTEGER;
ALTER TABLE note_versions ADD COLUMN head INTEGER;
ALTER TABLE note_versions ADD COLUMN tail INTEGER;
CREATE TABLE orphaned_notes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    uid TEXT,
    former_id INTEGER,
    record TEXT NOT NULL,
    text TEXT NOT NULL,
    since TEXT NOT NULL DEFAULT {NOW}
);
CREATE INDEX orphaned_notes_by_uid ON orphaned_notes (uid);
CREATE TABLE edits (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    paper_id INTEGER NOT NULL UNIQUE,
    nonce INTEGER NOT NULL DEFAULT (random())
);
INSERT INTO edits (paper_id) VALUES (0);
CREATE INDEX papers_by_venue ON papers (venue, year);
ALTER TABLE papers ADD COLUMN names TEXT NOT NULL DEFAULT '{{}}' CHECK (json_type(names) = 'object');
ALTER TABLE states ADD COLUMN own INTEGER NOT NULL DEFAULT 0;
ALTER TABLE states ADD COLUMN doubt TEXT;
ALTER TABLE originals ADD COLUMN source TEXT;
CREATE TABLE key_aliases (
    alias TEXT PRIMARY KEY COLLATE NOCASE,
    paper_id {PAPER}
);
CREATE INDEX key_aliases_by_paper ON key_aliases (paper_id);
CREATE TABLE merges (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    paper_id {PAPER},
    absorbed TEXT NOT NULL,
    gained TEXT NOT NULL,
    merged_at TEXT NOT NULL DEFAULT {NOW}
);
CREATE INDEX merges_by_paper ON merges (paper_id);
CREATE TABLE origins (
    name TEXT PRIMARY KEY,
    uid TEXT NOT NULL,
    brought TEXT NOT NULL
);
CREATE INDEX origins_by_uid ON origins (uid);
CREATE TABLE attachments (
    paper_id {PAPER},
    path TEXT NOT NULL,
    digest TEXT,
    PRIMARY KEY (paper_id, path)
);
CREATE INDEX attachments_by_digest ON attachments (digest);
CREATE INDEX attachments_by_path ON attachments (path);
CREATE INDEX papers_with_pdf ON papers (pdf) WHERE pdf != '';
CREATE TABLE highlights (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    paper_id {PAPER},
    file TEXT NOT NULL,
    origin TEXT NOT NULL,
    page INTEGER NOT NULL,
    kind TEXT NOT NULL,
    colour TEXT NOT NULL,
    text TEXT NOT NULL,
    comment TEXT NOT NULL
);
CREATE INDEX highlights_by_paper ON highlights (paper_id);
ALTER TABLE list_entries ADD COLUMN added_at TEXT;
CREATE TABLE passed_over (
    list_id INTEGER NOT NULL REFERENCES lists ON DELETE CASCADE,
    paper_id {PAPER},
    passed_at TEXT NOT NULL DEFAULT {NOW},
    PRIMARY KEY (list_id, paper_id)
);
CREATE INDEX passed_over_by_paper ON passed_over (paper_id);
INSERT INTO settings SELECT 'fingerprints are outdated', 'true' FROM papers LIMIT 1
"""


def record_of(paper: str) -> str:
    """SQL for the JSON that describes the row `paper`: enough to know it again, or to add it again."""
    names = "key title title_derived venue year abstract url doi arxiv_id".split()
    pairs = ", ".join(f"'{name}', CAST({paper}.{name} AS TEXT)" for name in names)
    return f"json_object({pairs}, 'authors', json(CAST({paper}.authors AS TEXT)))"


def _trigger(db: Connection, name: str, event: str, *statements: str) -> None:
    db.execute(f"CREATE TRIGGER {name} {event} BEGIN {'; '.join(statements)}; END")


def _identities(db: Connection) -> None:
    db.execute("ALTER TABLE papers ADD COLUMN uid TEXT")
    (logging,) = db.execute("SELECT max(id) FROM changes").fetchone()
    db.execute(f"UPDATE papers SET uid = {_NEW_UID}")
    db.execute("DELETE FROM changes WHERE id > ?", [logging])
    db.execute("CREATE UNIQUE INDEX papers_by_uid ON papers (uid)")
    give = f"UPDATE papers SET uid = {_NEW_UID} WHERE id = new.id"
    _trigger(db, "paper_identified", "AFTER INSERT ON papers WHEN new.uid IS NULL", give)


def _orphaned_notes(db: Connection) -> None:
    last_text = """coalesce((SELECT text FROM notes WHERE paper_id = old.id),
        (SELECT text FROM note_versions WHERE paper_id = old.id ORDER BY id DESC LIMIT 1))"""
    # Redoing a removal puts the orphan back before it deletes the paper.
    kept = f"SELECT 1 FROM orphaned_notes WHERE uid = old.uid AND text = {last_text}"
    keep = f"SELECT old.uid, old.id, {record_of('old')}, {last_text} WHERE {last_text} NOT NULL AND NOT EXISTS ({kept})"
    _trigger(
        db,
        "note_orphaned",
        "BEFORE DELETE ON papers",
        f"INSERT INTO orphaned_notes (uid, former_id, record, text) {keep}",
    )
    db.execute(
        """INSERT INTO orphaned_notes (former_id, record, text, since)
        SELECT paper_id, coalesce((
            SELECT before FROM action_rows
            WHERE table_name = 'papers' AND after IS NULL AND json_extract(before, '$.id') = paper_id
        ), json_object('title', 'Removed paper ' || paper_id)), text, replaced_at
        FROM note_versions WHERE id IN (SELECT max(id) FROM note_versions GROUP BY paper_id)
            AND paper_id NOT IN (SELECT id FROM papers)"""
    )


def _edit_log(db: Connection) -> None:
    """The user's own data leaves the search index's log, for one of its own that has one row for each paper."""
    for table in ("states", "tags", "list_entries"):
        for event in ("inserted", "deleted", "updated"):
            db.execute(f"DROP TRIGGER IF EXISTS {table}_{event}")
    db.execute("DROP TRIGGER IF EXISTS lists_renamed")
    of_a_paper = dict.fromkeys(("states", "tags", "list_entries", "passed_over", "notes"), "{row}.paper_id")
    of_the_library = dict.fromkeys(("lists",), "0")
    for table, paper in (of_a_paper | of_the_library).items():
        for event, rows in (("insert", ["new"]), ("delete", ["old"]), ("update", ["old", "new"])):
            # Not REPLACE, which a conflict clause of the statement that fires the trigger would override.
            log = f"DELETE FROM edits WHERE paper_id = {paper}; INSERT INTO edits (paper_id) VALUES ({paper})"
            _trigger(db, f"{table}_{event}_logged", f"AFTER {event} ON {table}", *(log.format(row=row) for row in rows))


def format_2(db: Connection) -> None:
    for statement in _TABLES.split(";"):
        db.execute(statement)
    _identities(db)
    _orphaned_notes(db)
    _edit_log(db)
    # The sqlite3 shell starts with foreign keys off.
    owned = ("key_aliases", "merges", "attachments", "highlights", "passed_over")
    deletions = (f"DELETE FROM {table} WHERE paper_id = old.id" for table in owned)
    _trigger(db, "papers_cleared_up_2", "AFTER DELETE ON papers", *deletions)
    _trigger(db, "lists_cleared_up_2", "AFTER DELETE ON lists", "DELETE FROM passed_over WHERE list_id = old.id")
    for table in ("key_aliases", "attachments", "highlights"):  # the search index holds these
        for event, rows in (("insert", ["new"]), ("delete", ["old"]), ("update", ["old", "new"])):
            logged = (f"INSERT INTO changes (paper_id) VALUES ({row}.paper_id)" for row in rows)
            _trigger(db, f"{table}_{event}_logged", f"AFTER {event} ON {table}", *logged)
