"""What marks a file as a library of today's format. The migrations make the tables."""

APPLICATION_ID = 0x53484C53  # "SHLS"
VERSION = 4  # the number of migrations

# Each table, with the format that brought it.
_UNDONE = {
    **dict.fromkeys("imports papers originals fingerprints states status_history notes tags lists".split(), 1),
    **dict.fromkeys("list_entries distinct_pairs venue_names saved_searches follows settings".split(), 1),
    **dict.fromkeys("orphaned_notes key_aliases origins attachments highlights passed_over".split(), 2),
    "followed": 3,
    **dict.fromkeys(("merge_links", "superseded_marks"), 4),
}
UNDONE_TABLES = tuple(_UNDONE)
TABLES = _UNDONE | dict.fromkeys(("note_versions", "actions", "action_rows", "changes"), 1)
TABLES |= dict.fromkeys(("sync_documents", "sync_files"), 3) | dict.fromkeys(("members", "former_papers"), 4)
