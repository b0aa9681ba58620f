"""Connections, transactions, the undo journal and the change log."""
