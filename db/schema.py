"""What marks a file as a library of today's format. migrations.py makes the tables."""

APPLICATION_ID = 0x53484C53  # "SHLS"
VERSION = 1  # the number of migrations in migrations.py

UNDONE_TABLES = (
    *("imports", "papers", "originals", "fingerprints", "states", "status_history", "notes", "tags"),
    *("lists", "list_entries", "distinct_pairs", "venue_names", "saved_searches", "follows", "settings"),
)
TABLES = (*UNDONE_TABLES, "note_versions", "actions", "action_rows", "changes")
