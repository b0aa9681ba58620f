"""What a followed source lists, and what downloading and refreshing report."""

from dataclasses import dataclass, field
from pathlib import Path

from shortlist.importers.record import Record, Skip
from shortlist.model import Paper
from shortlist.record.description import Change


@dataclass(slots=True)
class Listing:
    """A source adds to it page by page, so that a failure keeps what had come. Each record has its `origin`."""

    items: list[Record | Skip] = field(default_factory=list)
    revised: list[Record] = field(default_factory=list)  # older papers, which are news only if the library has them
    mark: str = ""  # where the next fetch starts; empty unless the listing is whole
    failure: str = ""


@dataclass(slots=True)
class Downloads:
    """What became of each paper, by its id."""

    files: dict[int, Path] = field(default_factory=dict)  # also those that were here already
    failures: dict[int, str] = field(default_factory=dict)
    fetched: int = 0
    cancelled: bool = False


@dataclass(slots=True)
class Refresh:
    """What the catalogues say of some papers. Nothing is stored until it is applied."""

    changes: list[Change] = field(default_factory=list)
    failures: dict[str, str] = field(default_factory=dict)  # a paper's key -> why it could not be looked up
    cancelled: bool = False
    found: dict[int, list[Paper]] = field(default_factory=dict, repr=False)  # a paper's id -> its descriptions
