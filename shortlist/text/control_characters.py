"""Keeping users' text from being taken for commands by a terminal."""

import re

_ESCAPE_SEQUENCE = r"\x1b(?:\[[0-?]{0,40}[ -/]{0,4}[@-~]|\][^\x07\x1b]{0,2000}(?:\x07|\x1b\\))"
_CONTROL = r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff\ufffe\uffff]"
_BREAK = r"\r\n|[\r\x0b\x0c\x85\u2028\u2029]"


def printable(text: str) -> str:
    """`text` without escape sequences and control characters. Tabs and line breaks stay."""
    if text.isprintable():
        return text
    return re.sub(_CONTROL, "", re.sub(_BREAK, "\n", re.sub(_ESCAPE_SEQUENCE, "", text)))


def one_line(text: str) -> str:
    """Printable, with single spaces in place of all white space."""
    return " ".join(printable(text).split())
