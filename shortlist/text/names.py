"""People's names. The library keeps them as they are read aloud: "Luc Van Gool"."""

from __future__ import annotations

import re

_PARTICLES = frozenset("van von de der den del della di da dos du la le ten ter al el bin zu".split())
_SUFFIXES = frozenset({"jr", "sr", "ii", "iii", "iv"})
_INITIALS_LAST = re.compile(r"(.*[a-zß-ÿ].*?) ((?:-?[A-Z]\.[ ]?){1,4})")


def _is_suffix(word: str) -> bool:
    return word.rstrip(".").lower() in _SUFFIXES


def spoken(name: str) -> str:
    """ "Gool, Luc Van" and "Adler D.G." with the given name first."""
    if "," not in name:
        found = _INITIALS_LAST.fullmatch(name) if name.endswith(".") else None
        return f"{found[2].strip()} {found[1]}" if found else name
    parts = [part.strip() for part in name.split(",") if part.strip()]
    suffixes = [part for part in parts[1:] if _is_suffix(part)]
    rest = [part for part in parts if part not in suffixes]
    return " ".join([*reversed(rest), *suffixes]) if len(rest) <= 2 else name


def split_name(name: str) -> tuple[str, str, str]:
    """Given name, family name and suffix. A particle belongs to the family name."""
    parts = name.split()
    suffix = parts.pop() if len(parts) > 2 and _is_suffix(parts[-1]) else ""
    at = len(parts) - 1
    while at > 1 and parts[at - 1].lower() in _PARTICLES:
        at -= 1
    return " ".join(parts[:at]), " ".join(parts[at:]), suffix


def surname(name: str) -> str:
    """The last word of the family name."""
    return split_name(name)[1].rpartition(" ")[2]
