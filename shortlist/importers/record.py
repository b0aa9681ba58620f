"""What a reader hands to the pipeline, and what the pipeline leaves for review."""

import json
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from typing import Any

from shortlist.errors import ShortlistError
from shortlist.model import Paper
from shortlist.pdf.contents import Contents


@dataclass(slots=True)
class Record:
    """One entry of a file, in the source's own words. The pipeline cleans every field."""

    where: str  # its place in the file, such as "line 12"
    title: str = ""
    abstract: str = ""
    authors: list[str] = field(default_factory=list)  # "Given Family", "Family, Given", "{Organisation}" or "others"
    editors: list[str] = field(default_factory=list)
    roles: dict[str, list[str]] = field(default_factory=dict)  # translators and the rest, by CSL's names
    venue: str = ""
    year: str = ""  # any text that holds the year
    url: str = ""
    doi: str = ""
    arxiv_id: str = ""
    openreview_id: str = ""
    keywords: list[str] = field(default_factory=list)
    decision: str = ""
    kind: str = ""  # a BibTeX entry type, or one of CSL's finer types
    details: dict[str, str] = field(default_factory=dict)  # see text/metadata/works.py
    pdf_url: str = ""
    latex: bool = False  # the text is LaTeX throughout, so braces only group
    latex_title: bool = False  # the title alone is
    original: dict[str, Any] = field(default_factory=dict)  # all that the source said, unknown fields too
    revisable: bool = False  # the source changes its mind, as a conference does about a decision
    warnings: list[str] = field(default_factory=list)  # what of it does not come, each as a reason

    # What the user brings along.
    key: str = ""
    tags: list[str] = field(default_factory=list)
    note: str = ""
    status: str = ""
    rating: int | None = None
    files: list[str] = field(default_factory=list)
    own: bool = False  # it is from the user's own library
    facts: dict[str, Any] = field(default_factory=dict)  # any more of its record, with each list by its name
    lists: dict[str, str] = field(default_factory=dict)  # the descriptions of those lists
    places: dict[str, float] = field(default_factory=dict)  # its place on each list, and under "" in the queue

    # What only an item has, of a program that the user may go on using. See revisions.py.
    origin: str = ""  # its lasting name there
    version: list[Any] = field(default_factory=list)  # a later one is greater
    parts: dict[str, dict[str, Any]] = field(default_factory=dict)  # its notes, files and highlights, with versions
    paths: dict[str, str] = field(default_factory=dict)  # of the parts that are files
    has_erased: Callable[[str, list[Any]], bool] = lambda part, version: True  # and has not merely missed that part

    # What only a PDF has.
    contents: Contents | None = None
    doubt: str = ""  # why the user should check what was read from it

    # What only shortlist's own exports say.
    verbatim: bool = False  # the text has been cleaned already
    title_derived: bool = False
    venue_full: str = ""
    added_at: str = ""
    status_at: str = ""
    corrected: dict[str, str] = field(default_factory=dict)  # each field that the user set, and when
    names: dict[str, Any] = field(default_factory=dict)
    fingerprints: list[int] = field(default_factory=list)
    uid: str = ""  # in that library
    members: dict[str, dict[str, Any]] = field(default_factory=dict)  # the own records of a merged paper
    versions: list[list[str]] = field(default_factory=list)  # of its note, each with when it was replaced
    library: dict[str, Any] = field(default_factory=dict)  # what belongs to no paper, in an export of everything


@dataclass(frozen=True, slots=True)
class Skip:
    """An entry that gives no paper. It is `unreadable` unless it was left out on purpose."""

    where: str
    reason: str
    unreadable: bool = True


@dataclass(frozen=True, slots=True)
class LooseNote:
    """A note that belongs to no paper. It is kept among the orphaned ones."""

    where: str
    key: str
    title: str
    text: str


@dataclass(frozen=True, slots=True)
class Collection:
    """A list in another program. Records name it by its `origin`."""

    origin: str
    name: str
    version: list[Any]

    def as_json(self) -> str:
        return json.dumps(asdict(self))


Item = Record | Skip | LooseNote | list[Collection]


@dataclass(frozen=True, slots=True)
class DuplicatePair:
    """Two papers that may be one, and that an import kept apart."""

    first: Paper
    second: Paper
    likeness: int  # 0 to 100


class Refused(ShortlistError):
    """A file, or the rest of one, cannot be read. The pipeline puts the file's name before the message."""
