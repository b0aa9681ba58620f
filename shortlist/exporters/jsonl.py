"""JSON Lines: all that the user wrote, in a form that another library merges."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from shortlist.db.store import Store
from shortlist.db.tables.key_values import KeyValueTable
from shortlist.exporters.selection import Selection

# Some readers end a line at these, and JSON lets them stand unescaped.
_LINE_BREAKS = ("\x85", "\u2028", "\u2029")


def _library(store: Store) -> dict[str, dict[str, str]]:
    tables = {
        table: KeyValueTable(store, table, "name").all() for table in ("saved_searches", "follows", "venue_names")
    }
    tables["follow_details"] = {each.name: each.details for each in store.follows.all() if each.target or each.query}
    return {"lists": {each.name: each.description for each in store.lists.all()}, **tables}


def render(selection: Selection) -> Iterator[str]:
    store = selection.store
    papers, attachments, lists = store.papers, store.attachments, store.lists.holding(selection.ids)
    queue = {paper: place for place, paper in enumerate(store.states.queue(), 1)}
    passed_over = store.lists.passing_over(selection.ids)
    for number, paper in enumerate(selection):
        own: dict[str, Any] = {
            "queue_position": queue.get(paper.id),
            "corrected": papers.corrected(paper.id),
            "fingerprints": selection.fingerprints(paper),
            "lists": [asdict(entry) for entry in lists.get(paper.id, ())],
        }
        belongings = {
            "corrected_at": papers.corrections(paper.id),
            "passed_over": passed_over.get(paper.id),
            "aliases": store.aliases.of(paper.id),
            "files": [path for path in attachments.of(paper.id) if path != paper.pdf],
            "highlights": [asdict(each) for each in attachments.highlights(paper.id)]
            if selection.options.notes
            else [],
        }
        own |= {name: items for name, items in belongings.items() if items}
        if number == 0 and selection.options.whole_library:
            own["library"] = _library(store)
        line = json.dumps(paper.as_json() | {"shortlist": own}, ensure_ascii=False)
        for char in _LINE_BREAKS:
            line = line.replace(char, f"\\u{ord(char):04x}")
        yield line + "\n"
