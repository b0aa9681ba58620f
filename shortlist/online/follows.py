"""What is new in a followed category. Its mark is the last submission that has been fetched."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from shortlist.db.papers import Papers
from shortlist.db.store import Store
from shortlist.errors import ShortlistError
from shortlist.importers.record import Record, Skip
from shortlist.online.arxiv import Arxiv, category_named, id_of, moment_in

FIRST_FETCH = timedelta(days=7)
OVERLAP = timedelta(days=3)  # a paper that arXiv's moderators held appears after others that were submitted later


@dataclass(frozen=True, slots=True)
class News:
    category: str
    items: list[Record | Skip]
    mark: str
    failure: str  # why the items stop short, if they do


def _start() -> datetime:
    return datetime.now(UTC) - FIRST_FETCH + OVERLAP


def first_mark() -> str:
    return _start().isoformat(timespec="seconds")


def catch_up(arxiv: Arxiv, store: Store, category: str, mark: str) -> News:
    reached, failure = moment_in(mark) or _start(), ""
    items: list[Record | Skip] = []
    try:
        for page in arxiv.since(category_named(category), reached - OVERLAP):
            items += page.items
            reached = max(reached, page.newest or reached)
    except ShortlistError as error:
        failure = str(error)
    ids = [id_of(item) if isinstance(item, Record) else None for item in items]
    known = Papers(store).having("arxiv_id", filter(None, ids))
    # The overlap is fetched each time, and would fill every report with papers that are not news.
    new = {each or place: item for place, (each, item) in enumerate(zip(ids, items, strict=True)) if each not in known}
    return News(category, list(new.values()), reached.isoformat(timespec="seconds"), failure)
