"""What an export can be asked for. The shell imports this to build its options, so it stays light."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from shortlist.errors import ShortlistError

FORMATS = ("markdown", "bibtex", "ris", "csl-json", "csv", "jsonl")
STYLES = ("full", "checklist", "table", "agenda")
GROUPS = ("venue", "year", "tag", "status")
EXTENSIONS: dict[str, str] = dict(zip(FORMATS, (".md", ".bib", ".ris", ".json", ".csv", ".jsonl"), strict=True))
_BY_EXTENSION = {extension: name for name, extension in EXTENSIONS.items()} | {
    ".markdown": "markdown",
    ".bibtex": "bibtex",
    ".ndjson": "jsonl",
}


def format_for(path: Path) -> str | None:
    """The format that a file of this name would hold."""
    return _BY_EXTENSION.get(path.suffix.lower())


@dataclass(frozen=True, slots=True)
class ExportOptions:
    format: str = "markdown"
    style: str = "full"
    group_by: str | None = None
    abstracts: bool = True
    notes: bool = True
    template: Path | None = None  # takes the place of `style`
    title: str = "Reading list"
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
