"""Keeping libraries alike through a folder that they share. docs/sync.md describes the folder and the rules."""
