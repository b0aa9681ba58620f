"""Text for the user to read: safe for a terminal, and the small pieces of messages."""

import re
from collections.abc import Collection, Mapping, Sequence
from difflib import get_close_matches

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


def counted(number: int, noun: str = "paper") -> str:
    """A number with its noun: "1 paper", "3,000 papers"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def shortened(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 1].rstrip() + "…"


def byline(authors: Sequence[str], most: int) -> str:
    """The authors in one line, the first `most` of them by name."""
    if len(authors) <= most + 1:
        return ", ".join(authors)
    return f"{', '.join(authors[:most])} and {len(authors) - most:,} others"


def did_you_mean(name: str, known: Collection[str]) -> str:
    """A sentence that offers the closest of `known`, or else all of them."""
    close = get_close_matches(name, known, 1)
    return f"Did you mean {close[0]!r}?" if close else f"Use one of: {', '.join(known)}."


def searched_for(corrections: Mapping[str, str]) -> str:
    """What a search says about the words that it corrected."""
    return "searched for " + ", ".join(f"“{word}”" for word in corrections.values()) if corrections else ""
