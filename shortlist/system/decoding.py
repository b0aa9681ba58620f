"""Turning a file's bytes into text."""

import logging

logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())  # or it prints beside the caller's own message


def decoded(data: bytes) -> tuple[str, str] | None:
    """The text and its encoding: that of a byte-order mark, else UTF-8, else Windows-1252. None if it is in none."""
    from bs4 import UnicodeDammit  # too slow to load for the app's start or a shell search

    found = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    text, encoding = found.unicode_markup or "", found.original_encoding or ""
    # When those fail it takes a guess, or replaces characters.
    is_exact = encoding.startswith(("utf-", "windows-1252")) and not found.contains_replacement_characters
    return (text, encoding) if is_exact or not text else None
