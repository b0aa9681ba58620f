"""Backing up, restoring and checking a library's file."""
