"""The numbers behind the Stats tab and `shortlist stats`."""

from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta

from shortlist.db.store import Store
from shortlist.model import IN_QUEUE, STATUSES
from shortlist.search.engine import Matches

WEEKS = 12
NO_VENUE = "No venue"
_TAGS = 15
_AGES = {"under a week": 7, "1 to 4 weeks": 28, "1 to 3 months": 91, "over 3 months": float("inf")}  # days


@dataclass(frozen=True, slots=True)
class Stats:
    """Figures for the papers that match a query."""

    papers: int
    statuses: dict[str, int]  # every status, zeros too
    read_per_week: dict[str, int]  # by the ISO date of each Monday, oldest first
    queue_size: int
    queue_ages: dict[str, int]
    oldest_queued_days: int | None
    status_by_venue: dict[str, dict[str, int]]  # the largest venue first, each with every status
    top_tags: dict[str, int]
    by_year: dict[int, tuple[int, int]]  # year -> matches, and all the library's papers of that year


def _local_days(times: Iterable[str | None]) -> list[date]:
    days = []
    for time in filter(None, times):
        with suppress(ValueError, TypeError, OverflowError, OSError):  # other tools may write anything there
            moment = datetime.fromisoformat(time)
            days.append(moment.replace(tzinfo=moment.tzinfo or UTC).astimezone().date())
    return days


def _monday(day: date) -> date:
    return day - timedelta(days=day.weekday())


def _per_week(days: Iterable[date], today: date) -> dict[str, int]:
    counts = Counter(map(_monday, days))
    mondays = (_monday(today) - timedelta(weeks=ago) for ago in reversed(range(WEEKS)))
    return {monday.isoformat(): counts[monday] for monday in mondays}


def _by_status(papers: int, decided: Counter[str]) -> dict[str, int]:
    return {status: max(papers - decided.total(), 0) if status == "new" else decided[status] for status in STATUSES}


def gather(store: Store, find: Callable[..., Matches], query: str = "") -> Stats:
    """Figures for the full matches of `query`. Days and weeks are those of the local time zone."""
    columns, today = store.reads, date.today()
    found = find(query, facets=["venue", "year"])
    matches = set(found.full)
    decided = [row[1:] for row in columns.decided() if row[0] in matches]

    venues = Counter(found.counts["venue"])
    venues[NO_VENUE] += found.total - venues.total()
    decided_at: dict[str, Counter[str]] = {}
    for status, venue, _ in decided:
        decided_at.setdefault(venue or NO_VENUE, Counter())[status] += 1

    queued = [since for status, _, since in decided if status in IN_QUEUE]
    ages = [max((today - day).days, 0) for day in _local_days(queued)]
    bands = Counter(next(name for name, below in _AGES.items() if age < below) for age in ages)

    years = find("", 0, facets=["year"]).counts["year"]
    return Stats(
        papers=found.total,
        statuses=_by_status(found.total, Counter(status for status, _, _ in decided)),
        read_per_week=_per_week(_local_days(since for status, _, since in decided if status == "read"), today),
        queue_size=len(queued),
        queue_ages={name: bands[name] for name in _AGES},
        oldest_queued_days=max(ages, default=None),
        status_by_venue={
            venue: _by_status(papers, decided_at.get(venue, Counter()))
            for venue, papers in sorted(venues.items(), key=lambda item: (-item[1], item[0]))
            if papers
        },
        top_tags=columns.tag_counts(matches, _TAGS),
        by_year={int(year): (found.counts["year"].get(year, 0), years[year]) for year in sorted(years, key=int)},
    )
