"""What marks a file as a library of today's format. migrations.py makes the tables."""

APPLICATION_ID = 0x53484C53  # "SHLS"
VERSION = 3  # the number of migrations in migrations.py

# Each table, with the format that brought it.
_UNDONE = {
    **dict.fromkeys("imports papers originals fingerprints states status_history notes tags lists".split(), 1),
    **dict.fromkeys("list_entries distinct_pairs venue_names saved_searches follows settings".split(), 1),
    **dict.fromkeys("orphaned_notes key_aliases merges origins attachments highlights passed_over".split(), 2),
    "followed": 3,
}
UNDONE_TABLES = tuple(_UNDONE)
TABLES = _UNDONE | dict.fromkeys(("note_versions", "actions", "action_rows", "changes"), 1) | {"edits": 2}
TABLES |= dict.fromkeys("sync_documents sync_names sync_pending sync_files sync_paths received_edits".split(), 3)
