"""The tables of format 1. It is released, so it is never edited."""

from sqlite3 import Connection

NOW = "(strftime('%Y-%m-%dT%H:%M:%fZ'))"
PAPER = "INTEGER NOT NULL REFERENCES papers ON DELETE CASCADE"

_FORMAT_1 = f"""
CREATE TABLE imports (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    source TEXT NOT NULL,
    imported_at TEXT NOT NULL DEFAULT {NOW}
);
CREATE TABLE papers (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    key TEXT NOT NULL UNIQUE COLLATE NOCASE,
    import_id INTEGER REFERENCES imports,
    title TEXT NOT NULL CHECK (typeof(title) = 'text'),
    title_derived INTEGER NOT NULL DEFAULT 0,
    authors TEXT NOT NULL DEFAULT '[]' CHECK (json_type(authors) = 'array'),
    venue TEXT,
    year INTEGER CHECK (year BETWEEN 1 AND 9999),
    url TEXT,
    doi TEXT,
    arxiv_id TEXT,
    openreview_id TEXT,
    keywords TEXT NOT NULL DEFAULT '[]' CHECK (json_type(keywords) = 'array'),
    decision TEXT,
    kind TEXT,
    venue_full TEXT,
    details TEXT NOT NULL DEFAULT '{{}}' CHECK (json_type(details) = 'object'),
    pdf TEXT,
    pdf_url TEXT,
    corrected TEXT NOT NULL DEFAULT '[]' CHECK (json_type(corrected) = 'array'),
    added_at TEXT NOT NULL DEFAULT {NOW},
    abstract TEXT NOT NULL DEFAULT '' CHECK (typeof(abstract) = 'text')
);
CREATE INDEX papers_by_import ON papers (import_id);
CREATE TABLE originals (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    paper_id {PAPER},
    record TEXT NOT NULL
);
CREATE INDEX originals_by_paper ON originals (paper_id);
CREATE TABLE fingerprints (
    paper_id {PAPER},
    fingerprint INTEGER NOT NULL,
    PRIMARY KEY (paper_id, fingerprint)
) WITHOUT ROWID;
CREATE INDEX fingerprints_by_value ON fingerprints (fingerprint);
CREATE TABLE states (
    paper_id {PAPER} PRIMARY KEY,
    status TEXT NOT NULL DEFAULT 'new'
        CHECK (status IN ('new', 'later', 'queued', 'reading', 'read', 'dismissed')),
    status_at TEXT,
    position INTEGER,
    rating INTEGER CHECK (rating IN (1, 2, 3, 4, 5))
);
CREATE INDEX states_by_position ON states (position) WHERE position IS NOT NULL;
CREATE TABLE status_history (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    paper_id {PAPER},
    status TEXT NOT NULL,
    changed_at TEXT NOT NULL
);
CREATE INDEX status_history_by_paper ON status_history (paper_id);
CREATE TABLE notes (
    paper_id {PAPER} PRIMARY KEY,
    text TEXT NOT NULL CHECK (typeof(text) = 'text'),
    updated_at TEXT NOT NULL DEFAULT {NOW}
);
CREATE TABLE note_versions (
    id INTEGER PRIMARY KEY,
    paper_id INTEGER NOT NULL,
    text TEXT NOT NULL,
    replaced_at TEXT NOT NULL DEFAULT {NOW}
);
CREATE INDEX note_versions_by_paper ON note_versions (paper_id);
CREATE TABLE tags (
    paper_id {PAPER},
    tag TEXT NOT NULL CHECK (typeof(tag) = 'text' AND tag != ''),
    PRIMARY KEY (paper_id, tag)
);
CREATE INDEX tags_by_name ON tags (tag);
CREATE TABLE lists (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE COLLATE NOCASE,
    description TEXT NOT NULL DEFAULT ''
);
CREATE TABLE list_entries (
    list_id INTEGER NOT NULL REFERENCES lists ON DELETE CASCADE,
    paper_id {PAPER},
    position INTEGER NOT NULL,
    remark TEXT NOT NULL DEFAULT '',
    PRIMARY KEY (list_id, paper_id)
);
CREATE INDEX list_entries_by_paper ON list_entries (paper_id);
CREATE TABLE distinct_pairs (
    paper_id {PAPER},
    other_id {PAPER},
    PRIMARY KEY (paper_id, other_id)
);
CREATE INDEX distinct_pairs_by_other ON distinct_pairs (other_id);
CREATE TABLE venue_names (name TEXT PRIMARY KEY COLLATE NOCASE, value TEXT NOT NULL);
CREATE TABLE saved_searches (name TEXT PRIMARY KEY COLLATE NOCASE, value TEXT NOT NULL);
CREATE TABLE follows (name TEXT PRIMARY KEY COLLATE NOCASE, value TEXT NOT NULL);
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE actions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    label TEXT NOT NULL,
    undone INTEGER NOT NULL DEFAULT 0,
    done_at TEXT NOT NULL DEFAULT {NOW}
);
CREATE INDEX actions_undone ON actions (undone);
CREATE TABLE action_rows (
    id INTEGER PRIMARY KEY,
    action_id INTEGER NOT NULL,
    table_name TEXT NOT NULL,
    before TEXT,
    after TEXT
);
CREATE INDEX action_rows_by_action ON action_rows (action_id);
CREATE TABLE changes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    paper_id INTEGER NOT NULL,
    nonce INTEGER NOT NULL DEFAULT (random())
);
INSERT INTO changes (paper_id) VALUES (0);
CREATE VIEW library AS
    SELECT papers.id, key, title, authors, venue, year, coalesce(status, 'new') AS status, rating,
        (SELECT group_concat(tag, ' ') FROM tags WHERE paper_id = papers.id) AS tags,
        notes.text AS note, url, doi, abstract
    FROM papers
    LEFT JOIN states ON states.paper_id = papers.id
    LEFT JOIN notes ON notes.paper_id = papers.id
"""


def format_1(db: Connection) -> None:
    for statement in _FORMAT_1.split(";"):
        db.execute(statement)

    def trigger(name: str, event: str, body: str) -> None:
        db.execute(f"CREATE TRIGGER {name} AFTER {event} BEGIN {body}; END")

    # The change log is kept by triggers so that it sees writes made with other tools too.
    log = "INSERT INTO changes (paper_id)"
    for table, paper, searched in (
        ("papers", "id", ""),
        ("states", "paper_id", "OF paper_id, status, rating"),
        ("notes", "paper_id", ""),
        ("tags", "paper_id", ""),
        ("list_entries", "paper_id", "OF paper_id, list_id"),
    ):
        trigger(f"{table}_inserted", f"INSERT ON {table}", f"{log} VALUES (new.{paper})")
        trigger(f"{table}_deleted", f"DELETE ON {table}", f"{log} VALUES (old.{paper})")
        both = f"{log} SELECT old.{paper} UNION SELECT new.{paper}"
        trigger(f"{table}_updated", f"UPDATE {searched} ON {table}", both)
    members = f"{log} SELECT paper_id FROM list_entries WHERE list_id = old.id"
    trigger("lists_renamed", "UPDATE OF name ON lists", members)
    trigger("imports_renamed", "UPDATE OF source ON imports", f"{log} SELECT id FROM papers WHERE import_id = old.id")

    keep = "INSERT INTO note_versions (paper_id, text) VALUES (old.paper_id, old.text)"
    trigger("note_replaced", "UPDATE OF text ON notes WHEN old.text != new.text", keep)
    trigger("note_removed", "DELETE ON notes", keep)

    # The sqlite3 shell starts with foreign keys off, and its REPLACE fires no trigger for the row that goes.
    owned = ("originals", "fingerprints", "states", "status_history", "notes", "tags", "list_entries")
    cascade = [f"DELETE FROM {table} WHERE paper_id = old.id" for table in owned]
    cascade.append("DELETE FROM distinct_pairs WHERE paper_id = old.id OR other_id = old.id")
    trigger("papers_cleared_up", "DELETE ON papers", "; ".join(cascade))
    trigger("lists_cleared_up", "DELETE ON lists", "DELETE FROM list_entries WHERE list_id = old.id")
    db.execute(
        """CREATE TRIGGER note_overwritten BEFORE INSERT ON notes BEGIN
            INSERT INTO note_versions (paper_id, text)
            SELECT paper_id, text FROM notes WHERE paper_id = new.paper_id AND text != new.text;
        END"""
    )
