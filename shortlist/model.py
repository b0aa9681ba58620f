"""The records that programs get."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Literal, NamedTuple

STATUSES = ("new", "later", "queued", "reading", "read", "dismissed")
KEPT_STATUSES = ("queued", "reading", "read")
IN_QUEUE = ("queued", "reading")
# What a source can say about a paper.
DESCRIPTION = (
    *("title", "title_derived", "authors", "venue", "year", "abstract", "url", "doi", "arxiv_id"),
    *("openreview_id", "keywords", "decision", "kind", "venue_full", "details", "pdf_url", "names"),
)
PDF_SOURCE = "PDF files"  # the `source` of the papers that were recognised in them
# Zotero's colours for highlights.
COLOURS = {"yellow": "#ffd400", "green": "#5fb236", "blue": "#2ea8e5", "red": "#ff6666", "purple": "#a28ae5"}
GUESSED_VENUE = "guessedvenue"  # the detail of a paper whose venue was read from its PDF
DOCUMENTS = (".pdf", ".epub", ".djvu")
REFUSED = ("rejected", "withdrawn")  # decisions
UNPUBLISHED = (*REFUSED, "under review", "submitted", "active")
# BibTeX's types, and then BibLaTeX's most used.
KINDS = (
    *"article inproceedings incollection inbook book booklet proceedings phdthesis mastersthesis techreport".split(),
    *"manual unpublished misc online software dataset patent".split(),
)
# The editable ones of `details`.
CITATION_DETAILS = (
    *("volume", "number", "pages", "publisher", "school", "edition"),
    *("genre", "version", "language", "pubstate", "date", "urldate", "origdate", "pmid", "retracted"),
)
EDITABLE = (
    *"title authors venue year abstract url doi arxiv_id keywords decision key pdf kind".split(),
    *CITATION_DETAILS,
    "editors",
    "translators",
)

# Told what is going on, and how far along it is (0 to 1) where that is known.
Progress = Callable[[str, float | None], None]


@dataclass(frozen=True, slots=True)
class Paper:
    """A paper, with all that the user has written about it."""

    id: int
    key: str
    title: str
    title_derived: bool = False
    authors: tuple[str, ...] = ()
    venue: str | None = None
    year: int | None = None
    abstract: str = ""
    url: str | None = None
    doi: str | None = None
    arxiv_id: str | None = None
    openreview_id: str | None = None
    keywords: tuple[str, ...] = ()
    decision: str | None = None
    kind: str | None = None  # a BibTeX entry type, where the source gave one
    venue_full: str | None = None  # the venue as the source spelled it, for citations
    details: Mapping[str, str] = field(default_factory=dict, hash=False)  # volume, pages and the like
    pdf: str | None = None  # a file on this machine
    pdf_url: str | None = None
    source: str | None = None
    added_at: str = ""
    status: str = "new"
    status_at: str | None = None
    rating: int | None = None
    note: str = ""
    tags: tuple[str, ...] = ()
    partial: bool = False
    names: Mapping[str, Any] = field(default_factory=dict, hash=False)  # by role, such as "author": each in parts
    own: bool = False  # it came from the user's own library, so Triage does not offer it

    @property
    def where(self) -> str:
        """Venue and year, such as "ICML 2025"."""
        return " ".join(str(part) for part in (self.venue, self.year) if part)

    @property
    def is_retracted(self) -> bool:
        return self.details.get("retracted") == "yes"

    @property
    def warning(self) -> str:
        """What stands before the title of a retracted paper, unless its publisher has put that there."""
        return "RETRACTED: " if self.is_retracted and not self.title.lower().startswith("retracted") else ""

    @property
    def link(self) -> str | None:
        """The best web address for the paper."""
        if self.url:
            return self.url
        if self.doi:
            return f"https://doi.org/{self.doi}"
        return f"https://arxiv.org/abs/{self.arxiv_id}" if self.arxiv_id else None

    def as_json(self) -> dict[str, Any]:
        """Every field by name, as `--json` prints it."""
        return {each.name: getattr(self, each.name) for each in fields(self)}


@dataclass(frozen=True, slots=True)
class Highlight:
    """A passage that the user marked in a PDF, or a comment on a page."""

    page: int  # from 1
    text: str  # the marked words; empty for a comment that stands alone
    comment: str = ""
    colour: str = ""  # such as "#ffd400"
    kind: str = "highlight"  # or "underline", "strikeout" or "comment"
    file: str = ""
    label: str = ""  # the number that is printed on its page, where that differs from `page`
    tags: tuple[str, ...] = ()
    before: str = ""  # the words that lead up to it, which tell its place from others with the same text
    origin: str = field(default="file", compare=False)  # or "library"; or "zotero", whose text may have *emphasis*

    @property
    def printed_page(self) -> str:
        return self.label or str(self.page)


class Block(NamedTuple):
    """A piece of a paper's text."""

    kind: str  # "heading", "paragraph", "caption", "reference", or "other" for a table, a formula or a figure's labels
    text: str
    page: int  # where it starts, from 1
    level: int = 0  # of a heading, from 1
    turns: tuple[tuple[int, int], ...] = ()  # each place in `text` where a later page begins, with that page
    is_aside: bool = False  # a footnote, or the journal's small print

    def page_at(self, place: int) -> int:
        return max((page for start, page in self.turns if start <= place), default=self.page)


class Picture(NamedTuple):
    """A page of a PDF, or a part of one."""

    width: int
    height: int
    pixels: bytes  # four bytes each: red, green, blue and one that is unused
    pages: int  # of the whole file
    shown: tuple[float, float]  # the share of the page's width, and of its height


class Position(NamedTuple):
    """A place in a paper's text."""

    block: int
    offset: int


@dataclass(frozen=True, slots=True)
class Passage:
    """A piece of a PDF that a search or a question has found."""

    paper_id: int
    file: str
    page: int  # from 1
    printed_page: str
    section: str
    text: str
    start: Position


@dataclass(frozen=True, slots=True)
class Results:
    """A search's answer. `total` and `venues` count full matches only."""

    papers: list[Paper]
    total: int
    venues: dict[str, int]
    corrections: dict[str, str]  # typed word -> the word that was searched for
    by_meaning: frozenset[int] = frozenset()  # the ids of the partial matches that words did not find


@dataclass(frozen=True, slots=True)
class Skipped:
    """A record, or a part of one, that was not imported: which one, and why."""

    file: str
    where: str
    reason: str


@dataclass(frozen=True, slots=True)
class KeyChange:
    """A citation key of the source that its paper does not have here. It still names the paper if `is_alias`."""

    old: str
    new: str  # "" if the paper that had it has been removed
    is_alias: bool

    @property
    def passing(self) -> str:
        """The sentence that tells of a key which names another paper now."""
        if self.new:
            return f"The paper that had the key {self.old} now has {self.new}. Check drafts that cite it."
        return f"The key {self.old} was a removed paper's, and now names another. Check drafts that cite it."


@dataclass(slots=True)
class ImportReport:
    """What became of every record of an import."""

    added: int = 0
    merged: int = 0
    unchanged: int = 0
    skipped: list[Skipped] = field(default_factory=list)
    cancelled: bool = False
    brought: dict[str, int] = field(default_factory=dict)  # what came with the papers, such as {"note": 12}
    keys: list[KeyChange] = field(default_factory=list)
    warnings: list[Skipped] = field(default_factory=list)  # about records that were taken, but not whole
    doubtful: int = 0  # papers whose details were guessed from a PDF, for the user to check
    paper_id: int | None = None  # if it was of one paper alone

    @property
    def summary(self) -> str:
        counts = {"merged": self.merged, "unchanged": self.unchanged, "skipped": len(self.skipped)}
        return ", ".join([f"{self.added:,} added", *(f"{n:,} {what}" for what, n in counts.items() if n)])


@dataclass(frozen=True, slots=True)
class Finding:
    """One thing that `doctor` has checked."""

    subject: str
    level: Literal["ok", "warning", "problem"]
    message: str
