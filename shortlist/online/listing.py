"""What a followed source lists."""

from dataclasses import dataclass, field

from shortlist.importers.record import Record, Skip


@dataclass(slots=True)
class Listing:
    """A source adds to it page by page, so that a failure keeps what had come. Each record has its `origin`."""

    items: list[Record | Skip] = field(default_factory=list)
    revised: list[Record] = field(default_factory=list)  # older papers, which are news only if the library has them
    mark: str = ""  # where the next fetch starts; empty unless the listing is whole
    failure: str = ""
