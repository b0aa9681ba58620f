"""SQLite: the schema, transactions, undo and every SQL statement."""
