"""A library's statistics as bar charts, for the app and the shell to draw."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date

from shortlist.library.records import Stats
from shortlist.model import STATUSES
from shortlist.text.display import counted

_ROWS = 12


@dataclass(frozen=True, slots=True)
class Bar:
    label: str
    parts: Mapping[str, float]  # status, or "" -> share of the full width
    figure: str


@dataclass(frozen=True, slots=True)
class Chart:
    title: str
    bars: list[Bar]
    if_empty: str


def drawn(share: float, width: int) -> str:
    """A bar of up to `width` cells. Anything above zero can be seen."""
    return "▆" * round(share * width) or ("▖" if share else "")


def cells(parts: Mapping[str, float], width: int) -> dict[str, int]:
    """The widths of a stacked bar's parts, each at least one cell, within `width` where they can be."""
    widths = {name: max(1, round(share * width)) for name, share in parts.items() if share}
    if widths and (excess := sum(widths.values()) - width) > 0:
        widest = max(widths, key=widths.__getitem__)
        widths[widest] = max(1, widths[widest] - excess)
    return widths


def _bars(counts: Mapping[str, int]) -> list[Bar]:
    most = max(counts.values(), default=0)
    return [Bar(label, {"": n / most}, f"{n:,}") for label, n in list(counts.items())[:_ROWS]] if most else []


def _venues(stats: Stats) -> list[Bar]:
    bars = []
    for venue, counts in list(stats.status_by_venue.items())[:_ROWS]:
        total = sum(counts.values())
        parts = {status: counts.get(status, 0) / total for status in (*STATUSES[1:], "new")}
        bars.append(Bar(venue, parts, f"{total - counts.get('new', 0):,} of {total:,}"))
    return bars


def _years(stats: Stats) -> Chart:
    years = sorted(stats.by_year.items())[-_ROWS:]
    nothing = "No paper here has a year."
    if all(found == total for _, (found, total) in years):
        return Chart("Papers by year", _bars({str(year): found for year, (found, _) in years}), nothing)
    shares = {year: found / max(total, 1) for year, (found, total) in years}
    most = max(shares.values()) or 1
    return Chart(
        "Share of each year's papers", [Bar(str(y), {"": s / most}, f"{s:.1%}") for y, s in shares.items()], nothing
    )


def charts(stats: Stats) -> list[Chart]:
    weeks = {f"{(day := date.fromisoformat(monday)).day} {day:%b}": n for monday, n in stats.read_per_week.items()}
    oldest = f", the oldest {counted(stats.oldest_queued_days, 'day')}" if stats.oldest_queued_days else ""
    return [
        _years(stats),
        Chart("Decided, by venue", _venues(stats), "No paper here has a venue."),
        Chart("Read per week", _bars(weeks), "Nothing was marked read in the last twelve weeks."),
        Chart(
            f"Queue: {counted(stats.queue_size)}{oldest}",
            _bars(stats.queue_ages),
            "None of these papers is queued.",
        ),
        Chart("Top tags", _bars(stats.top_tags), "None of these papers has a tag."),
    ]
