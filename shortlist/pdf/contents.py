"""What is read from one PDF."""

from dataclasses import dataclass, field

from shortlist.model import Highlight


@dataclass(frozen=True, slots=True)
class Recognised:
    """The paper that a PDF seems to be. What could not be read is empty."""

    title: str = ""
    authors: tuple[str, ...] = ()
    year: int | None = None
    abstract: str = ""
    doi: str = ""
    arxiv_id: str = ""
    doubt: str = ""  # why the user should look at it


@dataclass(frozen=True, slots=True)
class Contents:
    path: str
    stamp: str  # its size and time when it was read
    digest: str = ""
    signature: str = ""
    problem: str = ""  # why it could not be read, worded to follow its name
    pages: list[str] = field(default_factory=list)
    stems: list[str] = field(default_factory=list)  # of each page, for the index
    references: str = ""  # in the form that `references.cited_in` takes
    highlights: list[Highlight] = field(default_factory=list)
    recognised: Recognised = Recognised()
