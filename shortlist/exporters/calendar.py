"""A list's dated entries as iCalendar events, which a calendar updates when it is given the file again."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

from icalendar import Calendar, Event

from shortlist.db.tables.list_entries import ListEntry, event_name
from shortlist.errors import ShortlistError
from shortlist.exporters.options import DEFAULT_TITLE
from shortlist.exporters.selection import Selection
from shortlist.model import Paper
from shortlist.text.display import byline, counted, one_line, printable
from shortlist.text.markup.maths import readable
from shortlist.text.metadata.dates import typed_date
from shortlist.text.metadata.links import is_web_link

_SESSION = timedelta(hours=1)
_EPOCH = datetime(2025, 1, 1, tzinfo=UTC)  # a later export has a higher SEQUENCE, which is what makes an update count


def _properties(paper: Paper, entry: ListEntry, stamp: datetime) -> dict[str, object]:
    start, has_time = datetime.fromisoformat(typed_date(entry.date)), ":" in entry.date
    about = [entry.presenter and f"Presented by {entry.presenter}", entry.section, entry.remark]
    cited = [byline(paper.authors, 8), paper.where, paper.link]
    paragraphs = ["\n".join(filter(None, lines)) for lines in (about, cited, [readable(paper.abstract)], [paper.note])]
    return {
        "uid": f"{entry.event or event_name(entry.name, paper.key)}@shortlist",
        "dtstamp": stamp,
        "last-modified": stamp,
        "sequence": max(0, int((stamp - _EPOCH).total_seconds())),
        "dtstart": start if has_time else start.date(),  # with no zone, it is that hour wherever the group meets
        "dtend": start + _SESSION if has_time else start.date() + timedelta(days=1),
        "summary": one_line(readable(paper.title) + (f" ({entry.presenter})" if entry.presenter else "")),
        "description": printable("\n\n".join(filter(None, paragraphs))),
    } | ({"url": paper.link} if paper.link and is_web_link(paper.link) else {})


def render(selection: Selection) -> Iterator[str]:
    options, stamp = selection.options, datetime.now(UTC).replace(microsecond=0)
    if not options.list_name:
        raise ShortlistError("A calendar is made from a list's dates. Name a list, as in `export --list NAME`.")
    entries = selection.store.lists.entries(options.list_name)
    dated = [paper for paper in selection.ids if paper in entries and entries[paper].date]
    if not dated:
        raise ShortlistError(f"No entry of {options.list_name} has a date. Give them with `shortlist list add --date`.")
    if undated := len(selection.ids) - len(dated):
        selection.warnings.append(f"The calendar leaves out {counted(undated)} with no date.")
    selection.ids = dated
    calendar = Calendar()
    name = options.list_name if options.title == DEFAULT_TITLE else options.title
    for key, text in {"prodid": "-//shortlist//EN", "version": "2.0", "x-wr-calname": one_line(name)}.items():
        calendar.add(key, text)
    for paper in selection:
        event = Event()
        for key, value in _properties(paper, entries[paper.id], stamp).items():
            event.add(key, value)
        calendar.add_component(event)
    yield calendar.to_ical().decode()
