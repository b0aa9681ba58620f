"""People's names. The library keeps them as they are read aloud: "Luc Van Gool"."""

import re

_PARTICLES = frozenset("van von de der den del della di da dos du la le ten ter al el bin zu".split())
_SUFFIXES = frozenset({"jr", "sr", "ii", "iii", "iv", "2nd", "3rd", "inc", "ltd"})
_INITIALS_LAST = re.compile(r"(?=.*[a-zß-ÿ])(.{1,80}?) ((?:-?[A-ZÀ-Þ]\.[ ]?){1,4})")
_INITIALS = re.compile(r"(?:[ -]?[A-ZÀ-Þ]\.){1,4}|[A-Z]{1,3}")
_VANCOUVER = re.compile(r"(?=.*[a-zß-ÿ])([^.]{1,80}?) ([A-Z]{1,3})( Jr| Sr| 2nd| 3rd)?\.?")
_AND = re.compile(r"(?:^| )(?:and|AND|&) ")


def _is_suffix(word: str) -> bool:
    return word.rstrip(".").lower() in _SUFFIXES


def spoken(name: str) -> str:
    """A name such as "Gool, Luc Van" or "Adler D.G." with the given name first."""
    if "," not in name:
        found = _INITIALS_LAST.fullmatch(name) if name.endswith(".") else None
        return f"{found[2].strip()} {found[1]}" if found else name
    parts = [part.strip() for part in name.split(",") if part.strip()]
    suffixes = [part for part in parts[1:] if _is_suffix(part)]
    rest = parts[:1] + [part for part in parts[1:] if not _is_suffix(part)]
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


def from_vancouver(name: str) -> str:
    """PubMed's "Griffin DK" as "D. K. Griffin"."""
    found = _VANCOUVER.fullmatch(name)
    return f"{'. '.join(found[2])}. {found[1]}{found[3] or ''}" if found else name


def _is_one_name(pieces: list[str]) -> bool:
    """Whether the pieces round a comma are one person, as in "Van Gool, Luc", and not two."""
    if len(pieces) != 2:
        return False
    family, given = (piece.split() for piece in pieces)
    if _INITIALS.fullmatch(family[-1]) and len(family) > 1:
        return False
    return (
        len(family) == 1 or len(given) == 1 or family[0].lower() in _PARTICLES or bool(_INITIALS.fullmatch(given[-1]))
    )


def _by_commas(text: str, given_first: bool) -> list[str]:
    pieces: list[str] = []
    for piece in filter(None, map(str.strip, text.split(","))):
        follows_a_name = pieces and len(pieces[-1]) < 200
        if follows_a_name and _is_suffix(piece) and "," not in pieces[-1] and given_first:
            pieces[-1] += f" {piece}"
        elif follows_a_name and (_is_suffix(piece) or ("," not in pieces[-1] and _INITIALS.fullmatch(piece))):
            pieces[-1] += f", {piece}"
        else:
            pieces.append(piece)
    is_one = not given_first and _is_one_name(pieces) and "," not in pieces[0]
    return [", ".join(pieces)] if is_one else pieces


def people(text: str, *, given_first: bool = False) -> list[str]:
    """The names in one string, separated by semicolons, "and" or commas. `given_first` rules out "Family, Given"."""
    if ";" in text or "|" in text:
        return [name.strip().removeprefix("and ") for name in re.split("[;|]", text) if name.strip()]
    parts = _AND.split(re.sub(r"\bet al\b\.?", "", " ".join(text.split())))
    found = [name for part in parts for name in _by_commas(part, given_first)]
    if not given_first and 2 * sum(bool(_VANCOUVER.fullmatch(name)) for name in found) > len(found):
        return [from_vancouver(name) for name in found]
    return found
