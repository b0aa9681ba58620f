"""What is new in a journal's feed, with its gaps filled by DOI."""

from collections.abc import Mapping
from urllib.parse import urlsplit

from shortlist import limits
from shortlist.db.store import Store
from shortlist.errors import ShortlistError
from shortlist.importers.readers import feed
from shortlist.importers.readers.values import text
from shortlist.importers.record import Record, Refused
from shortlist.importers.source import Source
from shortlist.online import doi
from shortlist.online.http_client import Declined, HttpClient
from shortlist.online.reports import Listing
from shortlist.text.metadata.dates import now
from shortlist.text.metadata.links import is_web_link

_MOST_LOOK_UPS = 100  # in one fetch of one feed; `refresh` does the rest


def _names(record: Record, host: str) -> list[str]:
    """What an entry may be known by, the most lasting first. A link's query can change with every request."""
    if record.arxiv_id:
        return [f"arxiv:{record.arxiv_id}"]
    guid, link = text(record.original.get("guid") or record.original.get("id")), text(record.original.get("link"))
    lasting = [
        f"{each.partition('?')[0]} {record.title}" if "?" in each else each if is_web_link(each) else f"{host} {each}"
        for each in filter(None, (guid, link))
    ]
    names = (record.doi, *lasting, text(record.original.get("doi")), link, "" if lasting else record.title)
    return [f"feed:{name}"[: limits.FIELD_CHARS] for name in names if name] or ["feed:"]


def _fill(record: Record, found: Record | str) -> None:
    if isinstance(found, Record):
        for name in ("abstract", "authors", "venue", "year"):
            setattr(record, name, getattr(record, name) or getattr(found, name))
        record.details = found.details | {name: value for name, value in record.details.items() if value}


def read(store: Store, web: HttpClient, urls: Mapping[str, str], url: str, listing: Listing) -> None:
    host = urlsplit(url).hostname or ""
    service = "arxiv" if host.endswith("arxiv.org") else None
    try:
        source = Source(host, content=web.get(url, doing=f"Fetching {host}", limit=16 * limits.MB, service=service))
        if not feed.recognises(source):
            raise ShortlistError("This is not an RSS or Atom feed. Look for the feed's link on the journal's page.")
        journal, looked_up = feed.title_of(source), 0
        for item in feed.read(source):
            if isinstance(item, Record):
                known = store.origins.named(names := _names(item, host))
                item.origin = next((name for name in names if name in known), names[0])
                has_gap = item.doi and not (item.abstract and item.authors and item.year)
                if has_gap and not known and (looked_up := looked_up + 1) <= _MOST_LOOK_UPS:
                    _fill(item, doi.look_up(web, urls["doi"], item.doi))
                item.venue = item.venue or journal
            listing.items.append(item)
    except Declined as error:
        if error.status != 403:
            raise
        raise ShortlistError(
            f"{host} refuses feed readers. Follow the journal by its ISSN: journal:1234-5678."
        ) from error
    except Refused as refusal:
        raise ShortlistError(f"Could not read the feed: {str(refusal).partition('. Download')[0]}.") from refusal
    listing.mark = now()
