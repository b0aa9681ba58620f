"""Whole records in and out of the tables, and undo, which is made of that."""
