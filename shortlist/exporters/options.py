"""What an export can be asked for."""

from dataclasses import dataclass
from enum import Enum

from shortlist.errors import ShortlistError
from shortlist.exporters.formats import FORMATS, GROUPS, STYLES
from shortlist.files import PathLike

DEFAULT_TITLE = "Reading list"


class Snippet(Enum):
    """A short piece to paste, with its name in the app."""

    KEY = "Citation key"
    CITE = "\\cite{…}"
    MARKDOWN = "Markdown link"
    BIBTEX = "BibTeX entry"


@dataclass(frozen=True, slots=True)
class VaultReport:
    """Counts of papers' notes. The index is not counted."""

    written: int
    unchanged: int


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
