"""Importing what the followed sources list."""

from collections.abc import Callable, Mapping

from shortlist.db.store import Store
from shortlist.db.tables.follows import Follow
from shortlist.errors import ShortlistError
from shortlist.importers.pipeline import Import
from shortlist.importers.record import Record, Skip
from shortlist.model import ImportReport, Skipped
from shortlist.online.follows import source_of
from shortlist.online.reports import Listing

Narrow = Callable[[str, list[Record]], list[Record]]  # those of some records that match a query


def _wanted(store: Store, follow: Follow, listing: Listing, narrow: Narrow) -> list[Record]:
    """The records that are new and match the query, or that are of papers which the library has."""
    new = {item.origin: item for item in listing.items if isinstance(item, Record)}
    listed = new | {record.origin: record for record in listing.revised}
    came_before = store.origins.named(listed)
    held = store.papers.having("arxiv_id", {record.arxiv_id for record in listing.revised} - {""})
    wanted = {r.origin for r in narrow(follow.query, list(new.values()))} if follow.query and new else set(new)
    wanted |= {r.origin for r in listing.revised if r.origin in came_before or r.arxiv_id in held}
    removed = {name for name, origin in came_before.items() if not origin.paper_id}
    return [record for name, record in listed.items() if name in wanted and name not in removed]


def take_in(store: Store, running: Import, listings: Mapping[Follow, Listing], narrow: Narrow) -> ImportReport:
    """Import the listings, and move on the mark of each that is whole."""
    failures = [Skipped(source_of(f), f.name, each.failure) for f, each in listings.items() if each.failure]
    if all(each.failure and not each.items for each in listings.values()):
        raise ShortlistError(f"Could not fetch {failures[0].where}: {failures[0].reason}")
    follows, news = store.follows, dict[str, list[str]]()
    for follow, listing in listings.items():
        records = _wanted(store, follow, listing, narrow)
        revised = {record.origin for record in listing.revised} - {
            r.origin for r in listing.items if isinstance(r, Record)
        }
        news[follow.name] = [record.origin for record in records if record.origin not in revised]
        running.records(source_of(follow), records)
        failures += (Skipped(follow.name, each.where, each.reason) for each in listing.items if isinstance(each, Skip))

    def advance() -> None:
        for follow, listing in listings.items():
            origins = store.origins.named(news[follow.name]).values()
            follows.add_papers(follow.name, (origin.paper_id for origin in origins if origin.paper_id))
            if listing.mark and not running.report.cancelled:
                follows.advance(follow.name, listing.mark)

    # A fetch that brought nothing is no step to undo.
    report = running.finish(lambda _: advance() if running.report.added or running.report.merged else None)
    with store.transaction():
        advance()
    report.unchanged = 0  # listings overlap on purpose
    report.skipped += failures
    return report
