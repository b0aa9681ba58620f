"""The formats, Markdown styles and groupings that an export can have, and its scope."""

from dataclasses import dataclass, field
from pathlib import Path

EXTENSIONS = {"markdown": ".md", "bibtex": ".bib", "ris": ".ris", "csl-json": ".json", "csv": ".csv", "jsonl": ".jsonl"}
EXTENSIONS |= {"html": ".html", "ics": ".ics"}
FORMATS = tuple(EXTENSIONS)
STYLES = ("full", "checklist", "table", "agenda")
GROUPS = ("venue", "year", "tag", "status", "section")
DRAFT_SUFFIXES = (".tex", ".ltx", ".md", ".markdown", ".qmd", ".rmd", ".typ")
_OTHER_EXTENSIONS = {".markdown": "markdown", ".bibtex": "bibtex", ".ndjson": "jsonl", ".htm": "html"}


@dataclass(frozen=True, slots=True)
class Scope:
    """Which papers an export holds, in order."""

    ids: tuple[int, ...]
    list_name: str | None = None  # the list whose name, description and remarks it shows
    whole_library: bool = False
    corrections: dict[str, str] = field(default_factory=dict)  # of the query's words


def is_for_others(format: str, style: str) -> bool:
    """Whether such an export is made for other people, and so holds nothing personal unless notes are asked for."""
    return format in ("bibtex", "ris", "csl-json", "html", "ics") or (format, style) == ("markdown", "agenda")


def format_for(path: Path) -> str | None:
    """The format that a file of this name would hold."""
    return ({extension: name for name, extension in EXTENSIONS.items()} | _OTHER_EXTENSIONS).get(path.suffix.lower())
