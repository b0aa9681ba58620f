"""Small pieces of the messages that the user reads."""

from collections.abc import Collection, Mapping, Sequence
from difflib import get_close_matches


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
