"""What an export can be asked for: formats, Markdown styles and groupings, and what it reports."""

from dataclasses import dataclass, field
from enum import Enum
from pathlib import Path

from shortlist.errors import ShortlistError
from shortlist.model import Paper
from shortlist.system.files import PathLike

EXTENSIONS = {"markdown": ".md", "bibtex": ".bib", "ris": ".ris", "csl-json": ".json", "csv": ".csv", "jsonl": ".jsonl"}
EXTENSIONS |= {"html": ".html", "ics": ".ics", "references": ".docx"}
FORMATS = tuple(EXTENSIONS)
STYLES = ("full", "checklist", "table", "agenda")
GROUPS = ("venue", "year", "tag", "status", "section")
DRAFT_SUFFIXES = (".tex", ".ltx", ".md", ".markdown", ".qmd", ".rmd", ".typ")
_OTHER_EXTENSIONS = {".markdown": "markdown", ".bibtex": "bibtex", ".ndjson": "jsonl", ".htm": "html"}
_OTHER_EXTENSIONS |= {".odt": "references", ".rtf": "references"}
DEFAULT_CSL = "apa"


@dataclass(frozen=True, slots=True)
class Scope:
    """Which papers an export holds, in order."""

    ids: tuple[int, ...]
    list_name: str | None = None  # the list whose name, description and remarks it shows
    whole_library: bool = False
    corrections: dict[str, str] = field(default_factory=dict)  # of the query's words


def is_for_others(format: str, style: str) -> bool:
    """Whether such an export is made for other people, and so holds nothing personal unless notes are asked for."""
    return format in ("bibtex", "ris", "csl-json", "html", "ics", "references") or (format, style) == (
        "markdown",
        "agenda",
    )


def format_for(path: Path) -> str | None:
    """The format that a file of this name would hold."""
    return ({extension: name for name, extension in EXTENSIONS.items()} | _OTHER_EXTENSIONS).get(path.suffix.lower())


DEFAULT_TITLE = "Reading list"


class Snippet(Enum):
    """A short piece to paste, with its name in the app."""

    KEY = "Citation key"
    CITE = "\\cite{…}"
    MARKDOWN = "Markdown link"
    BIBTEX = "BibTeX entry"
    PANDOC = "[@key], for pandoc"
    TYPST = "@key, for Typst"
    REFERENCE = "Formatted reference"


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
    incomplete: tuple[str, ...] = ()  # the keys of entries that lack an author, a year or the like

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
    csl: str | None = None  # a citation style's name or file, for references and Markdown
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
