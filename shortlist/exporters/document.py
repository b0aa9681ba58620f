"""What a Markdown template is given. docs/formats.md describes every field."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from shortlist.db.tables.list_entries import ListEntry
from shortlist.exporters import references
from shortlist.exporters.options import DEFAULT_TITLE
from shortlist.exporters.selection import Selection
from shortlist.model import Paper
from shortlist.text.display import one_line
from shortlist.text.metadata.dates import spoken_date
from shortlist.text.metadata.links import code_links
from shortlist.text.notes import quotation

_STATUS_ORDER = ("reading", "queued", "later", "new", "read", "dismissed")
_UNGROUPED = {"venue": "No venue", "year": "No year", "tag": "Untagged", "section": "Other papers"}


def template_fields(
    selection: Selection, paper: Paper, number: int = 1, entry: ListEntry | None = None
) -> dict[str, Any]:
    """A paper as plain values. A missing one is "", so that a template never prints "None"."""
    fields = {name: "" if value is None else value for name, value in paper.as_json().items()}
    extra = {"where": paper.where, "link": paper.link or "", "code_links": code_links(paper.abstract)}
    extra |= {"warning": paper.warning, "reference": selection.references.get(paper.id, "")}
    highlights = [
        asdict(each) | {"printed_page": each.printed_page, "is_quoted": quotation(each) in paper.note}
        for each in selection.highlights(paper)
    ]
    planned = {name: getattr(entry, name, "") for name in ("remark", "date", "presenter", "section")}
    return fields | extra | planned | {"when": spoken_date(planned["date"]), "number": number, "highlights": highlights}


class Entries:
    """Papers for a template to loop over, as often as it likes. They are read as it goes."""

    def __init__(self, ids: Sequence[int], read: Callable[[Sequence[int]], Iterator[dict[str, Any]]]) -> None:
        self._ids, self._read = ids, read

    def __len__(self) -> int:
        return len(self._ids)

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return self._read(self._ids)

    def __getitem__(self, at: int | slice) -> Entries | dict[str, Any]:
        return Entries(self._ids[at], self._read) if isinstance(at, slice) else next(self._read([self._ids[at]]))


@dataclass(frozen=True, slots=True)
class Group:
    name: str
    anchor: str
    papers: Entries


def _values(paper: Paper, entry: ListEntry | None, group_by: str | None) -> Sequence[str]:
    if group_by == "section":
        return [entry.section if entry else ""]
    if group_by == "tag":
        return paper.tags or [""]
    return [str(getattr(paper, group_by) or "") if group_by else ""]


def _in_order(values: Sequence[str], group_by: str) -> list[str]:
    if group_by == "status":
        return sorted(values, key=_STATUS_ORDER.index)
    if group_by == "section":  # as they come in the list
        return list(values)
    if group_by == "year":
        return sorted(values, key=lambda year: -int(year or 0))
    return sorted(values, key=lambda name: (not name, name.casefold()))


def _heading(value: str, group_by: str) -> str:
    """A group's heading. It starts with a letter, or pandoc and GitHub would give it different anchors."""
    if group_by == "status":
        return value.capitalize()
    if not value:
        return _UNGROUPED[group_by]
    return value if value[0].isalpha() else f"{group_by.capitalize()} {value}"


def _groups(members: dict[str, Entries], group_by: str, title: str) -> Iterator[Group]:
    seen: Counter[str] = Counter()

    def anchor(heading: str) -> str:
        slug = re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
        seen[slug] += 1
        return slug if seen[slug] == 1 else f"{slug}-{seen[slug] - 1}"

    anchor(title)
    anchor("Contents")
    for value in _in_order(list(members), group_by):
        heading = _heading(value, group_by)
        yield Group(heading, anchor(heading), members[value])


def document(selection: Selection) -> dict[str, Any]:
    """The variables of a template."""
    options, lists = selection.options, selection.store.lists
    named = lists.get(options.list_name) if options.list_name else None
    entries = lists.entries(named.name) if named else {}
    shown = [entries[paper] for paper in selection.ids if paper in entries]
    is_agenda = options.format == "html" or (options.style == "agenda" and not options.template)
    group_by = options.group_by or ("section" if is_agenda and any(entry.section for entry in shown) else None)
    title = named.name if named and options.title == DEFAULT_TITLE else one_line(options.title)
    if options.csl:
        selection.references = references.as_markdown(list(selection), options.csl)
    numbers: dict[int, int] = {}
    members: defaultdict[str, list[int]] = defaultdict(list)
    statuses: Counter[str] = Counter()
    derived = 0
    dates = {paper: entry.date for paper, entry in entries.items() if entry.date and is_agenda}
    ids = sorted(selection.ids, key=lambda paper: (paper not in dates, dates.get(paper, "")))  # the undated go last
    for number, paper in enumerate(selection.papers(ids), 1):
        numbers[paper.id] = number
        statuses[paper.status] += 1
        derived += paper.title_derived
        for value in _values(paper, entries.get(paper.id), group_by):
            members[value].append(paper.id)

    def read(ids: Sequence[int]) -> Iterator[dict[str, Any]]:
        return (template_fields(selection, p, numbers[p.id], entries.get(p.id)) for p in selection.papers(ids))

    papers = Entries(list(numbers), read)
    grouped = {value: Entries(ids, read) for value, ids in members.items()}
    return {
        "title": title or DEFAULT_TITLE,
        "description": named.description if named else "",
        "papers": papers,
        "groups": list(_groups(grouped, group_by, title)) if group_by else [Group("", "", papers)],
        "group_by": group_by or "",
        "count": selection.count,
        "read": statuses["read"],
        "derived": derived,
        "has_remarks": any(entry.remark for entry in shown),
        "has_dates": any(entry.date for entry in shown),
    }
