"""Small pieces of the messages that the user reads."""

from __future__ import annotations

from collections.abc import Mapping, Sequence


def counted(number: int, noun: str = "paper") -> str:
    """ "1 paper", "3,000 papers"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def shortened(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 1].rstrip() + "…"


def byline(authors: Sequence[str], most: int) -> str:
    """The authors in one line, the first `most` of them by name."""
    if len(authors) <= most + 1:
        return ", ".join(authors)
    return f"{', '.join(authors[:most])} and {len(authors) - most:,} others"


def searched_for(corrections: Mapping[str, str]) -> str:
    """What a search says about the words that it corrected."""
    return "searched for " + ", ".join(f"“{word}”" for word in corrections.values()) if corrections else ""
