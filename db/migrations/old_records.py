"""Records from what formats 1 to 3 held of files, highlights and merges. Rows and sync documents give the same."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import fields
from pathlib import PureWindowsPath
from typing import Any

from shortlist.model import DESCRIPTION, Highlight, Paper
from shortlist.record import description
from shortlist.record.files import highlight_facts
from shortlist.record.groups import grouped
from shortlist.record.marks import IN_FILE, IN_ZOTERO, highlight_uids, uid_from
from shortlist.record.merge import diff, patched, tidied
from shortlist.record.registry import TABLE_OF, Facts, Kind, field_of, of_field

OldMerge = Sequence[str]  # when, and as JSON what was absorbed and what the paper gained
_FILE_TABLES = ("attachments", "highlights")


def old_highlights(rows: Iterable[Sequence[Any]]) -> dict[str, Any]:
    """Each row has the file's name, the origin, page, kind, colour, text and comment."""
    facts: dict[str, Any] = {}
    marks: dict[Any, None] = dict.fromkeys((name, o if o == IN_ZOTERO else IN_FILE, *rest) for name, o, *rest in rows)
    for origin in (IN_FILE, IN_ZOTERO):
        found = [
            Highlight(p, text, comment, colour, kind, name)
            for name, o, p, kind, colour, text, comment in marks
            if o == origin
        ]
        for order, (uid, each) in enumerate(zip(highlight_uids(origin, found), found, strict=True), 1):
            facts |= highlight_facts(uid, uid_from(each.file), origin, each, order)
    return facts


def member_of(merge: OldMerge, root: str, list_key: Callable[[str], str]) -> tuple[str, dict[str, Any]]:
    """The uid and record of what a merge absorbed, less its files."""
    at, absorbed = merge[0], json.loads(merge[1])
    paper = Paper(**{each.name: absorbed[each.name] for each in fields(Paper) if each.name in absorbed})
    facts = description.facts_of(paper, {name: "" for name in absorbed["corrected"] if name != "pdf"})
    facts |= {f"tag/{tag}": True for tag in paper.tags} | {f"fingerprint/{n}": True for n in absorbed["fingerprints"]}
    facts |= {"note": paper.note, "rating": paper.rating, "own": int(paper.own), "source": paper.source}
    facts |= {"status": [paper.status, paper.status_at] if paper.status != "new" else None}
    facts |= {"added_at": paper.added_at or at, f"merged_into/{root}": at}
    for entry in absorbed["lists"]:
        said = {name: entry.get(name) for name in ("remark", "date", "presenter", "section", "event")}
        facts |= {f"{name}/{list_key(entry['name'])}": value for name, value in (said | {"entry": True}).items()}
    return uid_from(at, paper.key, paper.title) * 2, {name: value for name, value in facts.items() if value}


def _given_back(facts: dict[str, Any], gained: Mapping[str, Any], list_key: Callable[[str], str]) -> dict[str, Any]:
    """Take out of `facts` what a merge gave the paper. Returns the files, sources and keys among that."""
    named = {PureWindowsPath(path).name for path in gained["files"]}
    paths = of_field(facts, "path") | of_field(facts, "file_name")
    rows = {uid for uid, path in paths.items() if PureWindowsPath(path).name in named}
    rows |= {uid for uid, (file, *_) in of_field(facts, "highlight").items() if file in rows}
    lists, moving = set(map(list_key, gained["lists"])), [f"origin/{name}" for name in gained["origins"]]
    going = [*(f"tag/{tag}" for tag in gained["tags"]), *(f"fingerprint/{n}" for n in gained["fingerprints"])]
    moving += (f"alias/{alias}" for alias in gained["aliases"])
    for name in facts:
        kind, _, key = name.partition("/")
        table = TABLE_OF[kind].name if kind in TABLE_OF else ""
        is_place = kind == "place" and key in lists
        moving += [name] if (table in _FILE_TABLES and key in rows) or is_place else []
        going += [name] if table == "list_entries" and key in lists else []
    moved = {name: facts.pop(name) for name in moving if name in facts}
    changes, paper = dict.fromkeys(going), description.paper_in(facts)
    for name, (old, new) in gained["fields"].items():
        if name == "note" or (name in ("rating", "own") and facts.get(name) == new):
            changes[name] = (int(old) if name == "own" else old) or None
        elif name == "status" and facts.get(name, ["new"])[0] == new:
            changes[name] = None if old == "new" else [old, None]
        elif name.partition(".")[0] in DESCRIPTION and not description.differing(paper, {name: new}):
            paper = description.applied(paper, {name: old})
    corrections = {n: at for n, at in description.corrections_in(facts).items() if n not in gained["corrected"]}
    described = dict.fromkeys(f"field/{name}" for name in of_field(facts, "field"))
    kept = patched(facts, changes | described | description.facts_of(paper, corrections))
    facts.clear()
    facts |= kept
    return moved


def unmerged(root: str, shown: Facts, merges: Iterable[OldMerge], list_key: Callable[[str], str]) -> dict[str, Facts]:
    """The members' own records of a paper that was stored as `shown`."""
    own, records = dict(shown), dict[str, Facts]()
    for merge in sorted(map(tuple, merges), reverse=True):
        uid, member = member_of(merge, root, list_key)
        records[uid] = tidied(member | _given_back(own, json.loads(merge[2]), list_key))
    if not records:
        return {root: shown}
    (group,) = grouped(records | {root: own})
    folded = group.shown()  # of a row that both have, such as a list entry, the time that it was added is no edit
    changes = {n: v for n, v in diff(folded, shown).items() if not (v and n in folded and field_of(n).kind is Kind.SET)}
    return dict(group.edited(changes).records)
