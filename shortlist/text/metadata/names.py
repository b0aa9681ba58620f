"""People's names: in parts, as they are read aloud ("Luc Van Gool"), and as they are written ("Van Gool, Luc")."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from functools import lru_cache
from typing import Any

from shortlist.model import Paper

_PARTICLES = frozenset("van von de der den del della di da dos du la le ten ter al el bin zu".split())
_SUFFIXES = frozenset({"jr", "sr", "ii", "iii", "iv", "2nd", "3rd", "inc", "ltd"})
_INITIALS_LAST = re.compile(r"(?=.*[a-zß-ÿ])(.{1,80}?) ((?:-?[A-ZÀ-Þ]\.[ ]?){1,4})")
_INITIALS = re.compile(r"(?:[ -]?[A-ZÀ-Þ]\.){1,4}|[A-Z]{1,3}")
_VANCOUVER = re.compile(r"(?=.*[a-zß-ÿ])([^.]{1,80}?) ([A-Z]{1,3}|[A-Z](?: [A-Z]){1,3})( Jr| Sr| 2nd| 3rd)?\.?")
_AND = re.compile(r"(?:^| )(?:and|AND|&) ")
_ORGANISATION = re.compile(
    r"(?i)\b(?:and|team|group|consortium|collaboration|committee|organi[sz]ation|institute|university|project)\b|,"
)
_FAMILY_FIRST = "[\u3005\u3040-\u30ff\u3400-\u9fff\uac00-\ud7a3]+"  # Chinese, Japanese, Korean; slow to compile
_LOWER_CASE_START = re.compile(r"(?:[a-z][a-z'’]* )+(?=\S)")


@dataclass(frozen=True, slots=True)
class Name:
    """A person, an `organisation`, or the `others` who end a list that was cut short."""

    family: str = ""
    given: str = ""
    particle: str = ""  # the "van der" of "van der Waals"
    suffix: str = ""
    organisation: str = ""
    others: bool = False

    @property
    def surname(self) -> str:
        """The family name with its particle."""
        return f"{self.particle} {self.family}".strip()

    @property
    def spoken(self) -> str:
        if re.fullmatch(_FAMILY_FIRST, self.family + self.given):
            return self.family + self.given
        return self.organisation or " ".join(filter(None, (self.given, self.surname, self.suffix)))

    @property
    def written(self) -> str:
        """The form from which `parsed` gets the same parts."""
        if self.others or self.organisation:
            return "others" if self.others else f"{{{self.organisation}}}"
        return ", ".join(filter(None, (self.surname, self.suffix, self.given)))

    @property
    def typed(self) -> str:
        """The plainest form from which `parsed` gets the same parts."""
        return self.spoken if parsed(self.spoken) == self else self.written

    def as_json(self) -> dict[str, Any]:
        return {part.name: value for part in fields(self) if (value := getattr(self, part.name))}


OTHERS = Name(others=True)


def _is_suffix(word: str) -> bool:
    return word.rstrip(".").lower() in _SUFFIXES


def person(surname: str, given: str = "", suffix: str = "") -> Name:
    found = _LOWER_CASE_START.match(surname) if not surname.islower() else None
    particle = found[0] if found else ""
    return Name(surname[len(particle) :], given, particle.strip(), suffix)


def _guessed(name: str) -> Name:
    """The likeliest parts of a name that is given as it is read aloud."""
    parts = name.split()
    if _ORGANISATION.search(name):
        return Name(organisation=name)
    if len(parts) == 2 and re.fullmatch(_FAMILY_FIRST, "".join(parts)):
        return Name(parts[0], parts[1])
    suffix = parts.pop() if len(parts) > 2 and _is_suffix(parts[-1]) else ""
    at = len(parts) - 1
    while at > 1 and parts[at - 1].lower() in _PARTICLES:
        at -= 1
    return person(" ".join(parts[at:]), " ".join(parts[:at]), suffix)


def stated(name: str) -> Name | None:
    """The parts that a name's form states: "Gool, Luc", "Adler D.G.", "{An Organisation}", "others". Else None."""
    if name.lower().rstrip(".") in ("others", "et al"):
        return OTHERS
    if name.startswith("{") and name.endswith("}"):
        return Name(organisation=name[1:-1].strip())
    if ",," in name:  # EndNote doubles a comma in an organisation's name
        return Name(organisation=name.replace(",,", ",").strip(" ,"))
    if "," not in name:
        found = _INITIALS_LAST.fullmatch(name) if name.endswith(".") else None
        return person(found[1], found[2].strip()) if found else None
    first, *parts = [part.strip() for part in name.split(",") if part.strip()] or [""]
    given = [part for part in parts if not _is_suffix(part)]
    if len(given) > 1 or (not parts and " " in first):  # EndNote ends an organisation with a comma
        return Name(organisation=name.strip(" ,"))
    if parts and parts[-1].rstrip(".").lower() in ("inc", "ltd"):
        return Name(organisation=name)
    suffix = " ".join(filter(_is_suffix, parts))
    if given and not suffix and _is_suffix(last := given[0].rpartition(" ")[2]) and last[:2] not in ("II", "IV"):
        given[0], suffix = given[0].removesuffix(last).strip(), last  # "Berg, Jan Jr"; the others may be initials
    return person(first, given[0], suffix) if given else _guessed(f"{first} {suffix}".strip())


@lru_cache(maxsize=1000)
def parsed(name: str) -> Name:
    return stated(name) or _guessed(name)


def surname(name: str) -> str:
    """The last word of the family name."""
    parts = name.split()
    return parts[-2] if len(parts) > 2 and _is_suffix(parts[-1]) else "".join(parts[-1:])


def author_fields(names: Sequence[str]) -> tuple[tuple[str, ...], list[dict[str, Any]]]:
    """Authors as `Paper.authors` shows them, and their parts for `Paper.names` if any name states its own."""
    known = [stated(name) for name in names]
    if not any(known):
        return tuple(names), []
    parts = [name or _guessed(text) for name, text in zip(known, names, strict=True)]
    return tuple(filter(None, (name.spoken for name in parts))), [name.as_json() for name in parts if name != Name()]


def editor_fields(names: Sequence[str]) -> tuple[str, list[dict[str, Any]]]:
    """Editors as `Paper.details` shows them, and their parts for `Paper.names`."""
    parts = [name for name in map(parsed, names) if name != Name()]
    return _editor_line(parts), [name.as_json() for name in parts]


def _editor_line(names: Sequence[Name]) -> str:
    return " and ".join(name.organisation or name.written for name in names)


def from_json(parts: object) -> list[Name]:
    """Stored names. Whatever another tool has put in their place counts as none."""
    if not isinstance(parts, list) or not all(isinstance(each, Mapping) for each in parts):
        return []
    texts = [each.name for each in fields(Name) if each.name != "others"]
    return [Name(**{part: str(n.get(part, "")) for part in texts}, others=bool(n.get("others"))) for n in parts]


def authors_of(paper: Paper) -> list[Name]:
    """The stored parts, unless `authors` has been changed without them. Then, or with none, the likeliest."""
    stored = from_json(paper.names.get("author"))
    if stored and tuple(name.spoken for name in stored if not name.others) == paper.authors:
        return stored
    return [parsed(name) for name in paper.authors]


def editors_of(paper: Paper) -> list[Name]:
    stored, line = from_json(paper.names.get("editor")), paper.details.get("editor", "")
    return stored if _editor_line(stored) == line else [parsed(name) for name in line.split(" and ") if name]


def in_role(paper: Paper, role: str) -> list[Name]:
    """The paper's authors, editors, translators or others, by CSL's name for the role."""
    if role in ("author", "editor"):
        return authors_of(paper) if role == "author" else editors_of(paper)
    return from_json(paper.names.get(role))


def from_vancouver(name: str) -> str:
    """PubMed's "Griffin DK" as "Griffin, D. K."."""
    if not (found := _VANCOUVER.fullmatch(name)):
        return name
    return f"{found[1]}, {'. '.join(found[2].replace(' ', ''))}." + (f",{found[3]}" if found[3] else "")


def surname_first(name: str) -> str:
    """A name such as "van Dyke Ann B", which starts with the family name and has no comma, with one."""
    if "," in name or _ORGANISATION.search(name) or (_VANCOUVER.fullmatch(name) and len(name.split()[1]) == 1):
        return from_vancouver(name)
    parts = name.split()
    at = next((n for n, part in enumerate(parts) if part.lower() not in _PARTICLES), 0) + 1
    given = (f"{part}." if len(part) == 1 else part for part in parts[at:])
    return f"{' '.join(parts[:at])}, {' '.join(given)}" if parts[at:] else name


def run_together(text: str) -> list[str]:
    """The names in "Ann TestBo McSample", as Springer's sheets have them."""
    names = [""]
    for before, char in zip(f" {text}", text, strict=False):
        is_prefix = re.search(r"(?:^|[ -])(?:Ma?c|De|Di|Du|La|Le|Van|Fitz)$", names[-1][-6:])
        if before.islower() and char.isupper() and " " in names[-1].strip() and not is_prefix:
            names.append("")
        names[-1] += char
    return names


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
        found = [name.strip().removeprefix("and ") for name in re.split("[;|]", text) if name.strip()]
    else:
        text, cut_short = re.subn(r"\bet al\b\.?", "", " ".join(text.split()))
        found = [name for part in _AND.split(text) for name in _by_commas(part, given_first)]
        found += ["others"] if cut_short and found else []
    listed = [name for name in found if name != "others"]
    if not given_first and 2 * sum("," not in n and bool(_VANCOUVER.fullmatch(n)) for n in listed) > len(listed):
        return [name if "," in name else from_vancouver(name) for name in found]
    return found
