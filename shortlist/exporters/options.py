"""What an export can be asked for."""

from dataclasses import dataclass
from enum import Enum

from shortlist.errors import ShortlistError
from shortlist.exporters.formats import FORMATS, GROUPS, STYLES
from shortlist.files import PathLike
from shortlist.model import Paper

DEFAULT_TITLE = "Reading list"


class Snippet(Enum):
    """A short piece to paste, with its name in the app."""

    KEY = "Citation key"
    CITE = "\\cite{…}"
    MARKDOWN = "Markdown link"
    BIBTEX = "BibTeX entry"
    PANDOC = "[@key], for pandoc"
    TYPST = "@key, for Typst"


@dataclass(frozen=True, slots=True)
class VaultReport:
    """Counts of papers' notes. The index is not counted."""

    written: int
    unchanged: int


@dataclass(frozen=True, slots=True)
class BibliographyReport:
    text: str  # the whole file
    keys: tuple[str, ...]  # of the entries that came from the library
    unknown: dict[str, str]  # each cited key that has no entry, with the nearest one of the library or ""
    others: int  # entries that were in the file, and are left as they were
    files: tuple[str, ...]  # the drafts and those that they include, missing ones too
    warnings: tuple[str, ...]

    @property
    def problems(self) -> list[str]:
        """A sentence for each unknown key, and each warning."""
        unknown = self.unknown.items()
        return [
            *(f"No paper has the key {key}.{near and f' Did you mean {near}?'}" for key, near in unknown),
            *self.warnings,
        ]


@dataclass(frozen=True, slots=True)
class Digest:
    new: int  # undecided papers that have come
    projects: dict[str, list[Paper]]  # the best for each list that has any
    others: list[Paper]  # the best of the rest, by the user's overall taste
    newest: int  # the id up to which it goes


@dataclass(frozen=True, slots=True)
class ExportOptions:
    format: str = "markdown"
    style: str = "full"
    group_by: str | None = None
    abstracts: bool = True
    notes: bool = True
    template: PathLike | None = None  # takes the place of `style`
    title: str = DEFAULT_TITLE
    list_name: str | None = None  # shows that list's description and remarks
    whole_library: bool = False  # JSON Lines then holds what belongs to no paper, such as saved searches

    def __post_init__(self) -> None:
        for noun, given, known in (
            ("format", self.format, FORMATS),
            ("style", self.style, STYLES),
            ("grouping", self.group_by or GROUPS[0], GROUPS),
        ):
            if given not in known:
                raise ShortlistError(f"{given!r} is not a {noun}. Use one of: {', '.join(known)}.")
