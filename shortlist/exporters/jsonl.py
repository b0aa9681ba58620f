"""JSON Lines: all that the user wrote, in a form that another library merges."""

import json
from collections.abc import Iterator
from dataclasses import astuple
from itertools import islice
from typing import Any

from shortlist.db.records import library_record
from shortlist.db.records.rows import AT_A_TIME
from shortlist.db.store import Store
from shortlist.exporters.selection import Selection
from shortlist.record.description import corrections_in, facts_of
from shortlist.record.groups import Group
from shortlist.record.registry import TABLE_OF, Facts, field_of, is_valid, of_field, with_lists

_IN_PAPER = ("status", "rating", "own", "note", "tag", "fingerprint")  # the line has these already
_OF_THE_PAST = ("origin", "original")  # like members and versions, they may hold words that were deleted since
# Some readers end a line at these, and JSON lets them stand unescaped.
_LINE_BREAKS = ("\x85", "\u2028", "\u2029")


def _library(store: Store) -> dict[str, Any]:
    pairs = (" ".join(store.papers.uids(pair)) for pair in store.imports.distinct_pairs() if pair[0] != pair[1])
    facts = {name: value for name, value in library_record.load(store).items() if not name.startswith("distinct/")}
    return {
        "facts": facts | {f"distinct/{pair}": True for pair in pairs},
        "marks": {each.name: each.mark for each in store.follows.all()},
        "list_facts": list(store.list_records.all().values()),
        "orphans": [
            (facts_of(former.paper), each.text, each.list_name, bool(former.uid))
            for each in reversed(store.orphans.all())
            if (former := store.orphans.paper_of(each.id))
        ],
    }


class _Records:
    """Writes the `shortlist` object of each line: all of a paper's record that the line's own fields do not hold."""

    def __init__(self, selection: Selection) -> None:
        self._store, self._options, lists = selection.store, selection.options, selection.store.list_records
        self._lists = {str(list_id): facts for list_id, facts in lists.all().items()}
        if self._options.list_name:  # its readers are not those of the other lists
            key = str(self._store.lists.id_of(self._options.list_name))
            self._lists = {key: self._lists[key]}
        orders = {f"place/{key}": lists.places(int(key)) for key in self._lists}
        orders["queue"] = self._store.states.places()
        self._ranks = {name: {paper: rank for rank, paper in enumerate(order, 1)} for name, order in orders.items()}

    def _portable(self, facts: Facts) -> dict[str, Any]:
        kept = {
            n: v for n, v in facts.items() if (n.startswith("path/") or not field_of(n).is_local) and is_valid(n, v)
        }
        return with_lists(kept, lambda key: self._lists.get(key, {}).get("title"))

    def of(self, paper_id: int, group: Group) -> dict[str, Any]:
        shown, options = group.shown(), self._options
        is_whole = options.whole_library and options.notes
        facts = {
            name: self._ranks[name][paper_id] if name in self._ranks else value
            for name, value in shown.items()
            if (kind := name.partition("/")[0]) in TABLE_OF and kind not in _IN_PAPER
            if (options.notes or not TABLE_OF[kind].is_private) and (is_whole or kind not in _OF_THE_PAST)
        }
        members = group.records if group.parents and is_whole and options.abstracts else {}
        lists = (self._lists[key] for key in of_field(shown, "entry") if key in self._lists)
        own = {
            "uid": group.root,
            "corrected": corrections_in(shown),
            "fingerprints": [int(each).to_bytes(8, signed=True).hex() for each in of_field(shown, "fingerprint")],
            "lists": {each["title"]: each.get("description", "") for each in lists},
            "members": {uid: self._portable(facts) for uid, facts in members.items()},
            "versions": list(map(astuple, self._store.notes.versions(paper_id) if is_whole else ())),
        }
        return {"facts": self._portable(facts)} | {name: value for name, value in own.items() if value}


def render(selection: Selection) -> Iterator[str]:
    store, records, papers = selection.store, _Records(selection), iter(selection)
    library = {"library": _library(store)} if selection.options.whole_library else {}
    if library and not selection.options.notes:
        library["library"]["orphans"] = []
    while some := list(islice(papers, AT_A_TIME)):
        groups = store.records.groups(paper.id for paper in some)
        for paper in (each for each in some if each.id in groups):
            own, library = records.of(paper.id, groups[paper.id]) | library, {}
            line = json.dumps(paper.as_json() | {"shortlist": own}, ensure_ascii=False)
            for char in _LINE_BREAKS:
                line = line.replace(char, f"\\u{ord(char):04x}")
            yield line + "\n"
