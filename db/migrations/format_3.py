"""The migration from format 2 to format 3."""

from sqlite3 import Connection

_TABLES = """
ALTER TABLE papers ADD COLUMN corrected_at TEXT NOT NULL DEFAULT '{}' CHECK (json_type(corrected_at) = 'object');
ALTER TABLE imports ADD COLUMN is_received INTEGER NOT NULL DEFAULT 0;
ALTER TABLE follows ADD COLUMN details TEXT NOT NULL DEFAULT '{}';
CREATE TABLE followed (
    name TEXT NOT NULL COLLATE NOCASE,
    paper_id INTEGER NOT NULL,
    PRIMARY KEY (name, paper_id)
) WITHOUT ROWID;
CREATE INDEX papers_by_arrival ON papers (added_at);
ALTER TABLE list_entries ADD COLUMN date TEXT NOT NULL DEFAULT '';
ALTER TABLE list_entries ADD COLUMN presenter TEXT NOT NULL DEFAULT '';
ALTER TABLE list_entries ADD COLUMN section TEXT NOT NULL DEFAULT '';
ALTER TABLE list_entries ADD COLUMN event TEXT NOT NULL DEFAULT '';
CREATE TABLE sync_documents (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    paper_id INTEGER UNIQUE,
    list_id INTEGER UNIQUE,
    uid TEXT,
    file TEXT,
    is_shared INTEGER NOT NULL DEFAULT 0,
    has_collision INTEGER NOT NULL DEFAULT 0,
    deviations TEXT NOT NULL DEFAULT '{}',
    sequence TEXT NOT NULL DEFAULT '[]',
    state BLOB NOT NULL
);
CREATE INDEX sync_documents_by_file ON sync_documents (file);
CREATE INDEX sync_documents_collided ON sync_documents (paper_id) WHERE has_collision;
CREATE TABLE sync_names (name TEXT PRIMARY KEY, document_id INTEGER NOT NULL) WITHOUT ROWID;
CREATE INDEX sync_names_by_document ON sync_names (document_id);
CREATE TABLE sync_pending (paper_id INTEGER PRIMARY KEY, uid TEXT, import_id INTEGER, fingerprints TEXT);
CREATE TABLE sync_files (name TEXT PRIMARY KEY, stamp TEXT NOT NULL, problem TEXT NOT NULL);
CREATE TABLE sync_paths (
    paper_id INTEGER NOT NULL,
    name TEXT NOT NULL,
    path TEXT NOT NULL,
    digest TEXT,
    PRIMARY KEY (paper_id, name)
);
CREATE TABLE received_edits (
    id INTEGER PRIMARY KEY,
    paper_id INTEGER NOT NULL,
    after_row INTEGER NOT NULL,
    old TEXT NOT NULL,
    new TEXT NOT NULL
)
"""
_IS_SYNCED = "EXISTS (SELECT 1 FROM settings WHERE name = 'sync')"


def _log(db: Connection, name: str, event: str, *papers: str, then: str = "") -> None:
    # Not OR IGNORE, which a conflict clause of the statement that fires the trigger would override.
    log = "INSERT INTO sync_pending (paper_id) VALUES ({}) ON CONFLICT DO NOTHING;"
    db.execute(f"CREATE TRIGGER {name} {event} WHEN {_IS_SYNCED} BEGIN {' '.join(map(log.format, papers))} {then} END")


def _pending_log(db: Connection) -> None:
    """Note each paper that may have something to send. Paper 0 stands for the lists and the queue."""
    _log(db, "changes_pending", "AFTER INSERT ON changes", "new.paper_id")
    _log(db, "edits_pending", "AFTER INSERT ON edits", "0")
    # A move renumbers many papers, and changes none of them.
    unmoved = {"states": "OF paper_id, status, status_at, rating, own, doubt"}
    unmoved["list_entries"] = "OF paper_id, list_id, remark, added_at, date, presenter, section, event"
    for table in ("states", "tags", "list_entries", "passed_over", "merges"):
        _log(db, f"{table}_insert_pending", f"AFTER INSERT ON {table}", "new.paper_id")
        _log(db, f"{table}_delete_pending", f"AFTER DELETE ON {table}", "old.paper_id")
        updated = f"AFTER UPDATE {unmoved.get(table, '')} ON {table}"
        _log(db, f"{table}_update_pending", updated, "old.paper_id", "new.paper_id")
    _log(db, "distinct_pairs_pending", "AFTER INSERT ON distinct_pairs", "new.paper_id", "new.other_id")
    remember = """UPDATE sync_pending SET uid = old.uid, import_id = old.import_id, fingerprints =
        (SELECT json_group_array(fingerprint) FROM fingerprints WHERE paper_id = old.id) WHERE paper_id = old.id;"""
    _log(db, "removal_pending", "BEFORE DELETE ON papers", "old.id", then=remember)


def format_3(db: Connection) -> None:
    for statement in _TABLES.split(";"):
        db.execute(statement)
    _pending_log(db)
    for event in ("insert", "delete"):  # so that `follow:` is read again
        log = "DELETE FROM edits WHERE paper_id = 0; INSERT INTO edits (paper_id) VALUES (0);"
        db.execute(f"CREATE TRIGGER followed_{event}_logged AFTER {event} ON followed BEGIN {log} END")
    db.execute(
        """CREATE TRIGGER collision_settled AFTER UPDATE OF text ON notes BEGIN
            UPDATE sync_documents SET has_collision = 0 WHERE paper_id = new.paper_id AND has_collision;
        END"""
    )
