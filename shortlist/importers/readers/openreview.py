"""OpenReview's notes, saved from version 1 or 2 of its API."""

import re
from datetime import UTC, datetime, timedelta
from typing import Any

from shortlist.importers.readers.values import items, mapping, names, terms, text
from shortlist.importers.record import Record, Skip
from shortlist.importers.source import Source
from shortlist.text.metadata.venues import short_venue

_SITE = "https://openreview.net"
_FORM = re.compile(r"oral|spotlight|poster|reject|withdraw|notable[ -]top[ -]\d+%?", re.IGNORECASE)


def recognises(item: dict[str, Any]) -> bool:
    return isinstance(item.get("content"), dict) and ("forum" in item or "id" in item)


def _content(note: object) -> dict[str, Any]:
    """A note's fields, without the object that version 2 wraps each value in."""
    content = mapping(mapping(note).get("content"))
    return {name: value.get("value") if isinstance(value, dict) else value for name, value in content.items()}


def _decision(item: dict[str, Any], venue: str, venue_id: str) -> str:
    details = mapping(item.get("details"))
    replies = items(details.get("replies")) + items(details.get("directReplies"))
    decided = " ".join(text(_content(reply).get("decision")) for reply in replies)
    found = re.search("(?i)reject|withdraw", f"{venue_id} {text(item.get('invitation'))}")
    if found := found or _FORM.search(f"{decided} {venue}"):
        return found[0]
    if venue_id.endswith("/Submission") and not decided:
        return "under review"
    # Once decisions are out, version 1 leaves this on the papers that were not accepted.
    return "rejected" if "submitted" in venue.lower() and venue_id.endswith("/Conference") and not decided else ""


def _year(item: dict[str, Any]) -> str:
    stamp = item.get("pdate") or item.get("cdate") or item.get("tcdate")
    known = isinstance(stamp, int) and 10**11 < stamp < 10**13
    return str((datetime(1970, 1, 1, tzinfo=UTC) + timedelta(milliseconds=stamp or 0)).year) if known else ""


def read(item: dict[str, Any], where: str, source: Source) -> Record | Skip:
    content = _content(item)

    def field(name: str) -> str:
        return text(content.get(name))

    forum = text(item.get("forum") or item.get("id"))
    if item.get("replyto") or forum != text(item.get("id") or forum):
        return Skip(where, "a review or comment, not a paper", unreadable=False)
    venue_id = field("venueid") or text(item.get("invitation") or item.get("invitations")).partition("/-/")[0]
    venue = "" if field("venue") == field("title") else field("venue")
    short, year = short_venue(venue_id[:400])
    return Record(
        where,
        title=field("title"),
        abstract=field("abstract"),
        authors=names(content.get("authors")),
        venue=short if year else venue,
        year=str(year or short_venue(venue[:400])[1] or _year(item)),
        url=f"{_SITE}/forum?id={forum}" if forum else "",
        doi=field("doi") or " ".join(map(text, items(item.get("externalIds")))) or field("html"),
        openreview_id=forum,
        keywords=terms(content.get("keywords")),
        decision=_decision(item, venue, venue_id),
        pdf_url=_SITE + field("pdf") if field("pdf").startswith("/") else field("pdf"),
        original=content,
        revisable=True,
    )
